"""What the attempts add up to: progress, who is due, lessons to propose, and the pages that show them."""
