"""A GGUF chat model, run in this process by llama.cpp."""
