//! Draws boards and solutions as shapes, SVG and PNG.
