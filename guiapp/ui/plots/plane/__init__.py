"""This package has the plane that points are painted on, and the tools that paint them."""
