"""Each of these modules is one view that fills the window."""
