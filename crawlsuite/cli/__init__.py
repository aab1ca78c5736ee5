"""What the commands share. Scrapy would take any module in commands/ for a command."""
