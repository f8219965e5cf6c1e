"""Canvas: its gradebook export, downloads, imports and quiz questions."""
