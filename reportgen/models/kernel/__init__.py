"""What the SVM and the RVM share: kernels, and the form of a kernel machine."""
