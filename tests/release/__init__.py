"""What each release wrote, in a folder of its own, and the cases that it was asked."""
