package main

// A browser has no SQLite.
func galleryRows(*workshop) []row { return nil }
