"""Reading models, clips and pictures from disk. Pure: no GL."""
