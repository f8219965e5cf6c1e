"""A problem's answer form. It needs no server, so the class page uses it too."""
