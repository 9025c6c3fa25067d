"""What tables draw from: rows on demand, in an order."""
