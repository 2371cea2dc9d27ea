// Package gallery keeps shared models in one SQLite file, and serves them as openapi.json describes.
//
// It is inert: it checks a model's shape and size, and never compiles or runs one. A write is on
// the disk before it is acknowledged. Of an owner's token it keeps only the SHA-256, and logs nothing.
// Several processes may have one file open, so an operator can remove or back up beside a server.
package gallery
