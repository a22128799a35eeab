package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/storage/object"
)

// listing is the files of a table at one moment, ordered by path.
type listing struct {
	folder string // partition folders are those below it
	files  []object.File
	// named means that the location picks the files by name, so all are data.
	named bool
}

// hidden reports whether a name is one that writers use for markers, checksums
// and unfinished files. A partition folder such as _day=1 is not.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "_$folder$") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// tableLogs maps the log folder of a table format to its name. Such a folder also
// holds deleted rows, so reading its files as they are would give wrong answers.
var tableLogs = map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"}

func oneFile(file object.File) listing {
	return listing{folder: file.Path, files: []object.File{file}, named: true}
}

func (c *Catalog) list(ctx context.Context, d Definition, seen []Table) (listing, error) {
	for _, t := range seen {
		if t.file != nil && t.Location == d.Location {
			return oneFile(*t.file), nil
		}
	}
	store, location, err := c.places.find(d.Location, false)
	if err != nil {
		return listing{}, err
	}
	file, err := store.Stat(ctx, location)
	folder, pattern := splitGlob(location)
	switch {
	case err == nil && !file.Folder:
		return oneFile(file), nil
	case err == nil:
		folder, pattern = location, ""
	case pattern == "" || !errors.Is(err, fs.ErrNotExist):
		return listing{}, err
	}
	files, err := walk(ctx, store, folder, pattern)
	if err != nil {
		return listing{}, err
	}
	slices.SortFunc(files, func(a, b object.File) int { return strings.Compare(a.Path, b.Path) })
	extension := path.Ext(pattern)
	return listing{folder: folder, files: files, named: extension != "" && extension != ".*"}, nil
}

func walk(ctx context.Context, store object.Store, folder, pattern string) ([]object.File, error) {
	var refusal error
	steps := strings.Split(pattern, "/")
	files, err := store.Walk(ctx, folder, func(relative string) bool {
		name := relative[strings.LastIndexByte(relative, '/')+1:]
		switch {
		case hidden(name):
			if format, ok := tableLogs[name]; ok {
				refusal = sqlerr.Unsupported("reading the %s table in %q", format, folder)
			}
			return false
		case strings.HasSuffix(name, ".metadata.json") && path.Base(path.Dir(relative)) == "metadata":
			refusal = sqlerr.Unsupported("reading the Iceberg table in %q", folder)
		}
		return pattern == "" || matches(steps, strings.Split(relative, "/"), true)
	})
	if err != nil || refusal != nil {
		return nil, errors.Join(err, refusal)
	}
	if pattern != "" {
		files = slices.DeleteFunc(files, func(f object.File) bool {
			return !matches(steps, strings.Split(f.Path[len(object.Join(folder, "")):], "/"), false)
		})
	}
	return files, nil
}

// splitGlob splits a location before the first step that has a wildcard.
func splitGlob(location string) (folder, pattern string) {
	wildcard := strings.IndexAny(location, "*?[")
	if wildcard < 0 {
		return location, ""
	}
	slash := strings.LastIndexByte(location[:wildcard], '/')
	return location[:max(slash, 1)], location[slash+1:]
}

// matches reports whether a path matches a glob or lies in a folder that does.
// The step ** stands for any number of folders. With partly, it is enough that
// something below the path could match.
func matches(steps, names []string, partly bool) bool {
	step, name, retryStep, retryName := 0, 0, -1, 0
	for step < len(steps) {
		switch {
		case steps[step] == "**":
			step++
			retryStep, retryName = step, name
		case name == len(names):
			return partly
		case matchesName(steps[step], names[name]):
			step, name = step+1, name+1
		case retryStep < 0:
			return false
		default:
			retryName++
			step, name = retryStep, retryName
		}
	}
	return true
}

func matchesName(step, name string) bool {
	matched, _ := path.Match(step, name) // a malformed step matches nothing
	return matched
}
