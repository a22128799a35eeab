// Command gen writes the routines of package simd for one instruction set. It is
// a module of its own so that avo stays out of Ember's dependencies.
package main

import (
	"flag"
	"log"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	name := flag.String("set", "", "instruction set: AVX2 or AVX512")
	flag.Parse()
	switch *name {
	case avx2.name:
		target = avx2
		narrowRoutines()
	case avx512.name:
		target = avx512
		wideRoutines()
	default:
		log.Fatalf("unknown instruction set %q", *name)
	}
	commonRoutines()
	Generate()
	if err := appendTable(flag.Lookup("stubs").Value.String()); err != nil {
		log.Fatal(err)
	}
}

// commonRoutines are written once, for registers of any size.
func commonRoutines() {
	for _, w := range widths {
		between(w)
		compare("greater", w, w.greater)
		compare("equal", w, w.equal)
		member(w)
		binary("add", w.add, w)
		binary("sub", w.sub, w)
		binary("mul", w.mul, w)
		mulAdd(w)
		bounds(w)
		sum(w)
		for _, to := range widths {
			if to.bytes != w.bytes {
				convert(w, to)
			}
		}
	}
	floatRoutines()
	gatherBits()
	mix()
	candidates()
	oneOf()
}

// narrowRoutines need only AVX2. Those that have no wide form run with AVX-512 too.
func narrowRoutines() {
	for _, w := range widths {
		compressByTable(w)
	}
	indicesByTable()
	countBits()
	moveBits("extract", PEXTQ)
	moveBits("deposit", PDEPQ)
	probe()
	orderFloats()
	snappy()
	shapes()
}

// wideRoutines use what AVX2 has no counterpart for.
func wideRoutines() {
	for _, w := range widths {
		compress(w)
		lookUp(w)
		sumFour(w)
	}
	indices()
	unpack()
	unary("toFloats", VCVTQQ2PD)
}
