"""What a threshold does to a fit: the confusion matrix, the measures and the curves of every threshold."""
