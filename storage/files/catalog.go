// Package files turns paths into tables.
//
// A Catalog names the tables that its PATHs hold right now. A Definition says
// where any table's files are and how to read them, and Snapshot turns one into
// a source.Table for one statement. A snapshot costs a listing; what was learnt
// from a file, such as its footer or its types, is remembered until it changes.
package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/object"
)

// Config says which files SQL can reach.
type Config struct {
	// Paths hold tables. Each is PATH or name=PATH.
	Paths []string
	// Allow are more folders that can be read, and the only ones that can be written.
	Allow []string
	// Private are folders that cannot be reached even through the others.
	Private []string
	// S3 serves s3:// paths. Without it they are refused.
	S3 object.Store
}

// Definition says where a table's files are and how to read them. It holds plain
// data, fit to be stored.
type Definition struct {
	// Location is a file, a folder or a glob.
	Location string
	// Format is parquet, csv, json or arrow. If empty, file names decide.
	Format string
	// Options override what a reader would otherwise work out.
	Options map[string]string
	// Columns, if declared, replace those found in the files.
	Columns []types.Field
}

// Table is a table that a PATH holds.
type Table struct {
	Name string
	Definition
	// file is as the listing of its folder found it, if the table is one such file.
	file *object.File
}

// Catalog is the files that SQL can reach. It is safe for concurrent use.
type Catalog struct {
	places    places
	paths     []Table // those without a name are folders of tables
	snapshots snapshots
}

// Open returns the catalog of config's places, which must exist.
func Open(ctx context.Context, config Config) (*Catalog, error) {
	c := &Catalog{places: places{disk: new(object.Disk), s3: config.S3}}
	c.snapshots.tables = map[string]*remembered{}
	for _, folder := range config.Private {
		c.places.disk.Forbid(folder)
	}
	for _, folder := range config.Allow {
		if _, err := c.places.add(ctx, folder, true); err != nil {
			return nil, err
		}
	}
	for _, argument := range config.Paths {
		name, path := splitName(argument)
		file, err := c.places.add(ctx, path, false)
		if err != nil {
			return nil, err
		}
		if name == "" && !file.Folder {
			if name, _ = splitExtension(file.Name()); name == "" {
				name = file.Name()
			}
		}
		c.paths = append(c.paths, Table{Name: name, Definition: Definition{Location: file.Path}})
	}
	return c, nil
}

// splitName splits name=PATH. What exists is a path, even if named like year=2025.
func splitName(argument string) (name, path string) {
	name, path, found := strings.Cut(argument, "=")
	if matches, _ := filepath.Glob(argument); !found || strings.ContainsAny(name, `/\`) || len(matches) > 0 {
		return "", argument
	}
	return name, path
}

// Tables returns the tables that the PATHs hold now, by name. It reads no file.
// Files that would share a name, such as a.csv and a.json, are a_csv and a_json.
func (c *Catalog) Tables(ctx context.Context) ([]Table, error) {
	var tables []Table
	for _, path := range c.paths {
		if path.Name != "" {
			tables = append(tables, path)
			continue
		}
		inside, err := c.tablesIn(ctx, path.Location)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		tables = append(tables, inside...)
	}
	slices.SortFunc(tables, func(a, b Table) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Location, b.Location))
	})
	return slices.CompactFunc(tables, func(a, b Table) bool { return a.Name == b.Name && a.Location == b.Location }), nil
}

func (c *Catalog) tablesIn(ctx context.Context, folder string) ([]Table, error) {
	store, folder, err := c.places.find(folder, false)
	if err != nil {
		return nil, err
	}
	files, err := store.List(ctx, folder)
	var tables []Table
	uses := map[string]int{}
	for i, file := range files {
		name := file.Name()
		if hidden(name) || !file.Folder && formatOf(name) == nil {
			continue
		}
		table := Table{Name: name, Definition: Definition{Location: file.Path}}
		if !file.Folder {
			table.Name, _ = splitExtension(name)
			table.file = &files[i]
		}
		uses[table.Name]++
		tables = append(tables, table)
	}
	for i, table := range tables {
		if uses[table.Name] > 1 {
			tables[i].Name = strings.ReplaceAll(filepath.Base(table.Location), ".", "_")
		}
	}
	return tables, err
}

// Lookup finds one of a catalog's Tables by its exact name or, failing that, in any letter case.
func Lookup(tables []Table, name string) (_ Table, found bool, _ error) {
	var matches []Table
	exact := slices.ContainsFunc(tables, func(t Table) bool { return t.Name == name })
	for _, t := range tables {
		if t.Name == name || !exact && strings.EqualFold(t.Name, name) {
			matches = append(matches, t)
		}
	}
	switch len(matches) {
	case 0:
		return Table{}, false, nil
	case 1:
		return matches[0], true, nil
	}
	return Table{}, false, sqlerr.New(sqlerr.AmbiguousAlias, "table name %q is ambiguous", name).
		WithDetail("It could mean %q or %q.", matches[0].Location, matches[1].Location).
		WithHint("Quote the exact name, or start Ember with name=PATH.")
}

// Changed reports whether err is the 40001 of a file that changed during a read.
// A new snapshot may succeed.
func Changed(err error) bool { return errors.Is(err, object.ErrChanged) }
