"""Array maths: crops, rotations, the camera and the shape model."""
