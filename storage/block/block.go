package block

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/embersql/ember/storage/memory"
)

// ErrLost reports that a block was dropped, evicted or found damaged.
var ErrLost = errors.New("block is lost")

// Spec says how to store a block.
type Spec struct {
	Level    Level
	Owner    memory.Owner
	Segments int
	// Disposable, while set, keeps an evicted block from moving to disk.
	Disposable *atomic.Bool
}

// Block is stored data. A nil Block behaves as a lost one.
type Block[C any] struct {
	store *Store
	codec Codec[C]
	spec  Spec
	sizes []int64
	// usage changes under the lock. Every stage asks for it, of every partition.
	usage atomic.Pointer[Usage]

	mu       sync.Mutex
	resident *resident[C] // nil unless in memory
	path     string       // empty unless on disk
	index    []int64      // nil unless encoded
}

// Size returns the bytes of a segment's chunks, as they are when not encoded.
func (b *Block[C]) Size(segment int) int64 { return b.sizes[segment] }

// Store returns where the block is kept.
func (b *Block[C]) Store() *Store { return b.store }

// Usage returns the space that the block takes, which is zero once it is lost.
func (b *Block[C]) Usage() Usage {
	if b == nil {
		return Usage{}
	}
	return *b.usage.Load()
}

// account publishes the block's usage. It needs the lock.
func (b *Block[C]) account() {
	var usage Usage
	switch {
	case b.resident != nil:
		usage = Usage{Blocks: 1, Memory: b.resident.bytes}
	case b.path != "":
		usage = Usage{Blocks: 1, Disk: b.index[len(b.index)-1]}
	}
	b.usage.Store(&usage)
}

// Lost reports whether the data is gone.
func (b *Block[C]) Lost() bool { return b.Usage().Blocks == 0 }

// Read lends emit the chunks of segments [from, to). It reports a lost block
// before it emits anything; once begun, it finishes whatever becomes of the block.
func (b *Block[C]) Read(from, to int, emit func(C) error) (found bool, err error) {
	if b == nil {
		return false, nil
	}
	b.mu.Lock()
	r, path, index := b.resident, b.path, b.index
	if r != nil {
		r.holders.Add(1)
	}
	b.mu.Unlock()
	switch {
	case r != nil:
		defer r.release()
		r.claim.Pin()
		defer r.claim.Unpin()
		return true, r.read(b.codec, index, from, to, emit)
	case path != "":
		return b.readFile(path, index[from], index[to]-index[from], emit)
	}
	return false, nil
}

func (b *Block[C]) readFile(path string, offset, size int64, emit func(C) error) (found bool, err error) {
	if size == 0 {
		return true, nil
	}
	f, err := os.Open(path)
	if err == nil {
		defer func() { _ = f.Close() }()
		// Checking first lets the caller recompute a damaged block with no row repeated.
		err = eachFrame(io.NewSectionReader(f, offset, size), size, func([]byte) error { return nil })
	}
	if err != nil {
		b.Drop()
		return false, nil // a block that cannot be read is a lost one
	}
	return true, ReadFrames(io.NewSectionReader(f, offset, size), size, b.codec, emit)
}

// Drop frees the block.
func (b *Block[C]) Drop() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.leaveMemory()
	if b.path != "" {
		_ = os.Remove(b.path) // what remains goes with the directory
		b.path = ""
	}
	b.account()
	b.store.remove(b)
}

// Evict frees the block's memory. The block is lost unless its level lets it
// move to disk, and the disk takes it.
func (b *Block[C]) Evict() {
	b.mu.Lock()
	defer b.mu.Unlock()
	disposable := b.spec.Disposable != nil && b.spec.Disposable.Load()
	if b.resident != nil && b.spec.Level.UsesDisk() && !disposable {
		b.moveToDisk()
	}
	b.leaveMemory()
	if b.account(); b.path == "" {
		b.store.remove(b)
	}
}

func (b *Block[C]) moveToDisk() {
	f, err := createFile(b.store)
	if err != nil {
		return
	}
	index, err := b.resident.writeTo(f, b.codec, b.index)
	if err != nil || f.finish() != nil {
		f.discard()
		return
	}
	b.path, b.index = f.path(), index
}

func (b *Block[C]) leaveMemory() {
	if b.resident != nil {
		b.resident.release()
		b.resident = nil
	}
}

// Copy returns a block of the same rows that shares no memory with b.
func (b *Block[C]) Copy(store *Store, spec Spec) (*Block[C], error) {
	w := NewWriter(store, b.codec, spec)
	defer w.Discard()
	shares := !spec.Level.Encoded() && !b.spec.Level.Encoded() && b.Usage().Disk == 0
	var encoded []byte
	for segment := range spec.Segments {
		add := func(chunk C) error { return w.Add(segment, chunk) }
		found, err := b.Read(segment, segment+1, func(chunk C) (err error) {
			if !shares {
				return add(chunk)
			}
			if encoded, err = b.codec.Encode(encoded[:0], []C{chunk}, Quick); err != nil {
				return err
			}
			return b.codec.Decode(encoded, add)
		})
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, ErrLost
		}
	}
	return w.Commit()
}
