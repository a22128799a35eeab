package block

import (
	"bytes"
	"errors"
	"io"

	"github.com/embersql/ember/storage/memory"
)

// ErrNoRoom reports that a block does not fit in memory and may not go to disk.
var ErrNoRoom = errors.New("no room for the block")

const (
	// Chunks bound for disk are written in runs. A run is at least minRunBytes
	// even if the budget is full, lest the index outgrow the data.
	minRunBytes = 128 << 10
	maxRunBytes = 16 << 20
)

// Writer builds a block. Chunks wait in memory until the level or the budget
// calls for encoding them, as a run ordered by segment.
type Writer[C any] struct {
	// Yield is called between frames. An error from it ends the work. The default does nothing.
	Yield func() error

	block  *Block[C]
	losses int
	claim  *memory.Claim

	waiting      [][]C
	waitingBytes int64
	shared       Shared

	runs    [][]int64 // the index of each
	written int64
	frames  bytes.Buffer // the runs, until there is a file
	file    *file
}

// NewWriter begins a block. The caller must call Discard, even after Commit.
func NewWriter[C any](store *Store, codec Codec[C], spec Spec) *Writer[C] {
	return &Writer[C]{
		block:   &Block[C]{store: store, codec: codec, spec: spec, sizes: make([]int64, spec.Segments)},
		Yield:   carryOn,
		losses:  store.Losses(),
		claim:   store.budget.Claim(spec.Owner),
		waiting: make([][]C, spec.Segments),
	}
}

// Add appends a lent chunk to a segment. After ErrNoRoom, Replay still has it.
func (w *Writer[C]) Add(segment int, chunk C) error {
	b := w.block
	if b.codec.Rows(chunk) == 0 {
		return nil
	}
	chunk = b.codec.Retain(chunk)
	size := b.codec.Size(chunk, &w.shared)
	w.waiting[segment] = append(w.waiting[segment], chunk)
	w.waitingBytes += size
	b.sizes[segment] += size

	runIsFull := w.waitingBytes >= max(b.spec.Level.packing().frameLimit(&w.shared), min(frameBytes*int64(b.spec.Segments), maxRunBytes))
	if runIsFull && w.encodes() {
		if err := w.writeRun(); err != nil {
			return err
		}
	}
	if w.claim.Resize(w.memoryBytes()) || w.encodes() && w.waitingBytes > 0 && w.waitingBytes < minRunBytes {
		return nil
	}
	if !w.encodes() {
		return w.overflow()
	}
	return w.settle()
}

func (w *Writer[C]) encodes() bool { return w.file != nil || w.block.spec.Level.Encoded() }

func (w *Writer[C]) memoryBytes() int64 {
	return w.waitingBytes + w.shared.Bytes + int64(w.frames.Len())
}

// settle encodes the waiting chunks, and finds room for the frames.
func (w *Writer[C]) settle() error {
	if err := w.writeRun(); err != nil || w.claim.Resize(w.memoryBytes()) {
		return err
	}
	return w.overflow()
}

// overflow moves everything to a file.
func (w *Writer[C]) overflow() error {
	if !w.block.spec.Level.UsesDisk() {
		return ErrNoRoom
	}
	if err := w.openFile(); err != nil {
		return err
	}
	return w.settle()
}

func (w *Writer[C]) openFile() (err error) {
	if w.file != nil {
		return nil
	}
	if w.file, err = createFile(w.block.store); err != nil {
		return err
	}
	_, err = w.frames.WriteTo(w.file)
	w.frames = bytes.Buffer{}
	return err
}

func (w *Writer[C]) writeRun() error {
	if !w.block.spec.Level.UsesMemory() {
		if err := w.openFile(); err != nil {
			return err
		}
	}
	var dst io.Writer = &w.frames
	if w.file != nil {
		dst = w.file
	}
	if w.waitingBytes == 0 && len(w.runs) > 0 {
		return nil
	}
	run, err := writeSegments(dst, w.written, w.block.codec, w.waiting, w.block.spec.Level.packing(), w.Yield)
	if err != nil {
		return err
	}
	w.runs, w.written = append(w.runs, run), run[len(run)-1]
	clear(w.waiting)
	w.waitingBytes, w.shared = 0, Shared{}
	return nil
}

// Replay lends emit what a writer of one segment held when it ran out of room.
func (w *Writer[C]) Replay(emit func(C) error) error {
	if err := ReadFrames(&w.frames, int64(w.frames.Len()), w.block.codec, emit); err != nil {
		return err
	}
	return (&resident[C]{chunks: w.waiting}).read(w.block.codec, nil, 0, 1, emit)
}

// Commit stores the block. If the store was lost in the meantime, so is the block.
func (w *Writer[C]) Commit() (*Block[C], error) {
	if err := w.finish(); err != nil {
		return nil, err
	}
	b := w.block
	b.mu.Lock()
	b.account()
	kept := b.store.add(b, w.losses)
	if b.resident != nil {
		b.resident.claim.Offer(b.Evict)
	}
	b.mu.Unlock()
	if !kept {
		b.Drop()
	}
	return b, nil
}

func (w *Writer[C]) finish() error {
	if !w.encodes() {
		w.keepResident(&resident[C]{chunks: w.waiting})
		return nil
	}
	if err := w.settle(); err != nil {
		return err
	}
	if w.file != nil {
		return w.finishFile()
	}
	return w.finishFrames()
}

func (w *Writer[C]) finishFrames() (err error) {
	merged := bytes.NewBuffer(make([]byte, 0, w.frames.Len()+bytes.MinRead))
	if w.block.index, err = mergeRuns(merged, bytes.NewReader(w.frames.Bytes()), w.runs, w.Yield); err != nil {
		return err
	}
	r := &resident[C]{frames: merged.Bytes(), offHeap: w.block.spec.Level == OffHeap && merged.Len() > 0}
	if r.offHeap {
		if r.frames, err = copyOffHeap(r.frames); err != nil {
			return err
		}
	}
	w.keepResident(r)
	return nil
}

func (w *Writer[C]) keepResident(r *resident[C]) {
	r.bytes, r.claim = w.memoryBytes(), w.claim
	r.holders.Store(1)
	w.block.resident, w.claim = r, nil
}

func (w *Writer[C]) finishFile() (err error) {
	b := w.block
	switch {
	case b.spec.Segments == 1:
		b.index = []int64{0, w.written}
	case len(w.runs) == 1:
		b.index = w.runs[0]
	default:
		runs := w.file
		defer runs.discard()
		if err := runs.Flush(); err != nil {
			return err
		}
		if w.file, err = createFile(b.store); err != nil {
			return err
		}
		if b.index, err = mergeRuns(w.file, runs.os, w.runs, w.Yield); err != nil {
			return err
		}
	}
	if err := w.file.finish(); err != nil {
		return err
	}
	b.path, w.file = w.file.path(), nil
	return nil
}

// Discard frees what was not committed.
func (w *Writer[C]) Discard() {
	if w.file != nil {
		w.file.discard()
	}
	if w.claim != nil {
		w.claim.Release()
	}
	w.file, w.claim, w.waiting, w.frames = nil, nil, nil, bytes.Buffer{}
}
