package files

import (
	"context"
	"io"

	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/storage/object"
	"github.com/embersql/ember/storage/textfile"
)

// Read calls use with the bytes of a file, decompressed if it is gzip or zstd.
func (c *Catalog) Read(ctx context.Context, location string, use func(io.Reader) error) error {
	store, location, err := c.places.find(location, false)
	if err != nil {
		return err
	}
	stored, err := store.Stat(ctx, location)
	if err != nil {
		return err
	}
	if stored.Folder {
		return sqlerr.New(sqlerr.WrongObjectType, "%q is a folder", location)
	}
	reader, err := stored.Open(ctx)
	if err != nil {
		return err
	}
	defer reader.Close()
	return textfile.Decompress(reader.Stream(object.Range{Size: stored.Size}), use)
}

// Size returns the bytes in a table's files. It reads none of them.
func (c *Catalog) Size(ctx context.Context, d Definition) (size int64, err error) {
	listed, err := c.list(ctx, d, nil)
	for _, file := range listed.files {
		size += file.Size
	}
	return size, err
}
