package main

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// block is the number of elements in an iteration of a routine's loop.
const block = 64

// table is the statements that put each routine so far into package simd's kernels.
var table strings.Builder

// routine starts the routine for a field of kernels, which the widths index.
func routine(field, signature string, indexes ...width) {
	var sizes, subscripts []string
	for _, w := range indexes {
		sizes = append(sizes, fmt.Sprint(8*w.bytes))
		subscripts = append(subscripts, fmt.Sprintf("[%d]", bits.TrailingZeros(uint(w.bytes))))
	}
	name := field + strings.Join(sizes, "to") + target.name
	fmt.Fprintf(&table, "\tk.%s%s = %s\n", field, strings.Join(subscripts, ""), name)
	TEXT(name, NOSPLIT, signature)
}

func appendTable(path string) error {
	stubs, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stubs, "\nfunc (k kernels) with%s() kernels {\n%s\treturn k\n}\n", target.name, &table)
	return errors.Join(err, stubs.Close())
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func constant(value uint64) reg.Register {
	r := GP64()
	MOVQ(U64(value), r)
	return r
}

// stride is a pointer that a loop advances.
type stride struct {
	pointer reg.Register
	bytes   int
}

func (w width) stride(pointer reg.Register) stride { return stride{pointer, block * w.bytes} }

// eachBlock emits a loop over the routine's blocks. The body may jump to "next".
func eachBlock(body func(), strides ...stride) {
	blocks := param("blocks")
	Label("loop")
	body()
	Label("next")
	for _, s := range strides {
		ADDQ(U32(s.bytes), s.pointer)
	}
	DECQ(blocks)
	JNZ(LabelRef("loop"))
}

// fetchAhead asks for the blocks that lie some pages on. The processor's own prefetching
// stops at the end of a page, and a cached column goes on into its next zone.
func (w width) fetchAhead(columns ...reg.Register) {
	const distance, line = 16 << 10, 64
	for _, column := range columns {
		for offset := 0; offset < block*w.bytes; offset += line {
			PREFETCHT1(at(column, distance+offset))
		}
	}
}

func finish() {
	VZEROUPPER()
	RET()
}
