"""The Marks window shows the class's marks, the answers to each question, and the gradebook."""
