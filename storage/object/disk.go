package object

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Disk is the Store of local files, confined to some of them.
type Disk struct {
	// Readable and Writable are files and folders; what is writable is readable.
	Readable, Writable []string

	private []string // with no links
}

// Local returns the Store of everything in one folder.
func Local(folder string) *Disk { return &Disk{Writable: []string{folder}} }

// maxDepth ends the walk of a folder that links back to itself.
const maxDepth = 64

var errIrregular = errors.New("not a regular file")

// Stat implements Store.
func (d *Disk) Stat(_ context.Context, path string) (File, error) {
	at, err := d.locate(path, false)
	if err != nil {
		return File{}, err
	}
	defer at.close()
	info, err := at.root.Stat(at.name)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		err = errIrregular
	}
	if err != nil {
		return File{}, Failure("open", path, err)
	}
	return File{Store: d, Path: path, Folder: info.IsDir(), Size: info.Size(), Version: versionOf(info)}, nil
}

// List implements Store. A link that cannot be followed is listed as a file, so
// that it fails those who read it and nobody else.
func (d *Disk) List(ctx context.Context, folder string) ([]File, error) {
	at, err := d.locate(folder, false)
	if err != nil {
		return nil, err
	}
	defer at.close()
	dir, err := at.root.Open(at.name)
	if err != nil {
		return nil, Failure("list", folder, err)
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, Failure("list", folder, err)
	}
	slices.Sort(names)
	// Each statement lists its tables afresh, so a large folder is shared out.
	const share = 1000
	files, faults := make([]File, len(names)), make([]error, len(names)/share+1)
	describe := func(part int) {
		for i := part * share; i < min(len(names), (part+1)*share) && faults[part] == nil; i++ {
			files[i], faults[part] = d.describe(ctx, entry{dir, at, names[i]}, Join(folder, names[i]))
		}
	}
	var group sync.WaitGroup
	for part := 1; part < len(faults); part++ {
		group.Go(func() { describe(part) })
	}
	describe(0)
	group.Wait()
	return slices.DeleteFunc(files, func(f File) bool { return f.Store == nil }), cmp.Or(faults...)
}

// entry is a name in an open folder.
type entry struct {
	dir  *os.File
	at   location
	name string
}

// describe returns the zero File for what has gone, or is neither file nor folder.
func (d *Disk) describe(ctx context.Context, e entry, path string) (File, error) {
	kind, size, version, err := e.lstat()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return File{}, nil
	case err != nil:
		return File{}, Failure("open", path, err)
	case kind == fs.ModeSymlink:
		if target, err := d.Stat(ctx, path); err == nil {
			return target, nil
		}
	case kind != 0 && kind != fs.ModeDir:
		return File{}, nil
	}
	return File{Store: d, Path: path, Folder: kind == fs.ModeDir, Size: size, Version: version}, nil
}

// Walk implements Store.
func (d *Disk) Walk(ctx context.Context, folder string, keep func(string) bool) ([]File, error) {
	prefix := Join(folder, "")
	var found []File
	for pending := []string{folder}; len(pending) > 0 && ctx.Err() == nil; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if strings.Count(next[len(folder):], "/") > maxDepth {
			return nil, Failure("list", folder, errors.New("folders nest too deeply, or link in a circle"))
		}
		files, err := d.List(ctx, next)
		if err != nil && (next == folder || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		files = slices.DeleteFunc(files, func(file File) bool {
			kept := keep(file.Path[len(prefix):])
			if kept && file.Folder {
				pending = append(pending, file.Path)
			}
			return !kept || file.Folder
		})
		if found == nil {
			found = files // a table is often one large folder
		} else {
			found = append(found, files...)
		}
	}
	return found, ctx.Err()
}

// Open implements Store.
func (d *Disk) Open(ctx context.Context, file File) (Reader, error) {
	at, err := d.locate(file.Path, false)
	if err != nil {
		return nil, err
	}
	defer at.close()
	handle, err := openRegular(at)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Readlink(file.Path); err != nil { // a dangling link stays that way
			return nil, file.Changed()
		}
	}
	if err != nil {
		return nil, Failure("open", file.Path, err)
	}
	return &diskReader{ctx: ctx, handle: handle, file: file}, nil
}

// openRegular refuses what a listed link may lead to, such as a pipe, which would wait for its writer.
func openRegular(at location) (*os.File, error) {
	handle, err := at.root.OpenFile(at.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := handle.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = handle.Close()
		return nil, cmp.Or(err, errIrregular)
	}
	return handle, nil
}

type diskReader struct {
	ctx    context.Context
	handle *os.File
	file   File
}

// ReadAt looks at the version after reading, which vouches for the bytes read.
func (r *diskReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, readErr := r.handle.ReadAt(p, offset)
	info, err := r.handle.Stat()
	switch {
	case err != nil:
		return 0, Failure("read", r.file.Path, err)
	case info.Size() != r.file.Size || versionOf(info) != r.file.Version:
		return 0, r.file.Changed()
	case errors.Is(readErr, io.EOF):
		return n, io.EOF
	}
	return n, Failure("read", r.file.Path, readErr)
}

func (r *diskReader) Stream(span Range) io.Reader {
	return io.NewSectionReader(r, span.Offset, span.Size)
}

func (r *diskReader) Expect([]Range) {}

func (r *diskReader) Close() error { return r.handle.Close() }

// Remove implements Store.
func (d *Disk) Remove(_ context.Context, path string) error {
	at, err := d.locate(filepath.Dir(path), true)
	if err != nil {
		return err
	}
	defer at.close()
	return Failure("remove", path, at.root.RemoveAll(filepath.Join(at.name, filepath.Base(path))))
}
