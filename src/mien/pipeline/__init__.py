"""Order the stages and run them."""
