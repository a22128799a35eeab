package files

import (
	"context"
	"fmt"
	"slices"

	"github.com/embersql/ember/storage/source"
)

// Snapshot returns a table as its files are now. While none of them changes, it
// returns the same pointer. The files of Tables that the statement has seen need no second look.
func (c *Catalog) Snapshot(ctx context.Context, d Definition, seen ...Table) (*source.Table, error) {
	found, err := c.list(ctx, d, seen)
	if err != nil {
		return nil, err
	}
	key := d.key()
	memory := c.snapshots.recall(key, len(found.files))
	if err := memory.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer memory.turn.Release(1)
	if memory.table != nil && slices.Equal(memory.files, found.files) {
		return memory.table, nil
	}
	memory.table, memory.files = nil, found.files
	files, r, err := chooseReader(d, found)
	if err != nil {
		return nil, err
	}
	members, err := memory.open(ctx, files, r)
	if err != nil {
		return nil, err
	}
	memory.table, err = union(key, found.folder, members, r)
	return memory.table, err
}

// Define checks that d's files can be read, and returns it with a location that
// does not depend on the working directory.
func (c *Catalog) Define(ctx context.Context, d Definition) (_ Definition, err error) {
	if _, d.Location, err = c.places.find(d.Location, false); err == nil {
		_, err = c.Snapshot(ctx, d)
	}
	return d, err
}

// key is equal for definitions that are.
func (d Definition) key() string {
	return fmt.Sprintf("%q %q %q %#v", d.Location, d.Format, d.Options, d.Columns)
}
