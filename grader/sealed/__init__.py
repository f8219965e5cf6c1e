"""Problems as students receive them when the key, or the way to it, must stay private."""
