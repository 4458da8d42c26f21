"""What a reviewer needs: equations paired with the lines that compute them, and worked examples."""
