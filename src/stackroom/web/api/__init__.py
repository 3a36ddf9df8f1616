"""The JSON that the page asks for, a file for each subject. It is no public interface."""
