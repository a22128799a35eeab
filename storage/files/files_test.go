package files_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/files"
	"github.com/embersql/ember/storage/internal/tabletest"
	"github.com/embersql/ember/storage/source"
)

// lake is a catalog whose one PATH may also be written.
type lake struct {
	*testing.T
	*files.Catalog
	dir string
}

func newLake(t *testing.T, contents map[string]string) lake {
	t.Helper()
	l := lake{T: t, dir: t.TempDir()}
	for name, text := range contents {
		tabletest.Write(t, l.path(name), text)
	}
	var err error
	l.Catalog, err = files.Open(t.Context(), files.Config{Paths: []string{l.dir}, Allow: []string{l.dir}, Private: []string{l.path("private")}})
	tabletest.Check(t, err)
	return l
}

func (l lake) path(name string) string { return l.dir + "/" + name }

// read takes a snapshot, and reads it through.
func (l lake) read(name string, d files.Definition) (*source.Table, error) {
	d.Location = l.path(name)
	table, err := l.Snapshot(l.Context(), d)
	if err == nil {
		_, err = tabletest.Rows(table)
	}
	return table, err
}

func (l lake) expect(name string, d files.Definition, header string, rows ...string) *source.Table {
	l.Helper()
	table, err := l.read(name, d)
	tabletest.Check(l, err)
	if got := tabletest.Header(table); got != header {
		l.Errorf("%s has the columns %s", name, got)
	}
	tabletest.Expect(l, table, rows...)
	return table
}

func (l lake) refuses(name string, d files.Definition, code sqlerr.Code, words ...string) {
	l.Helper()
	_, err := l.read(name, d)
	tabletest.ExpectError(l, err, code, words...)
}

func columns(declarations string) (fields []types.Field) {
	for declaration := range strings.SplitSeq(declarations, ", ") {
		name, typeName, _ := strings.Cut(declaration, " ")
		t, _ := types.Lookup(typeName)
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	return fields
}

func (l lake) export(name string, fields []types.Field, partitionBy []string, rows ...string) (files.Export, error) {
	encoding, err := files.EncodingOf("parquet", nil, nil, 1)
	tabletest.Check(l, err)
	export, err := l.Export(l.Context(), l.path(name), encoding, fields, partitionBy)
	if err == nil {
		err = export.Write(tabletest.Batch(l, fields, rows...))
	}
	return export, err
}

func (l lake) parquet(name, declarations string, rows ...string) {
	l.Helper()
	export, err := l.export(name, columns(declarations), nil, rows...)
	tabletest.Check(l, err)
	tabletest.Check(l, export.Commit())
}

var plain files.Definition

func TestPathsNameTables(t *testing.T) {
	l := newLake(t, map[string]string{
		"Sales.csv.gz": "", "a.csv": "", "a.JSON": "", "x.snappy.parquet": "", "sub/1.csv": "",
		"notes.txt": "", "_tmp/1.csv": "", ".x.csv": "", "dup.csv": "", "DUP.csv": "",
	})
	tables, err := l.Tables(t.Context())
	tabletest.Check(t, err)
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	if want := []string{"DUP", "Sales", "a_JSON", "a_csv", "dup", "sub", "x"}; !slices.Equal(names, want) {
		t.Errorf("tables are %q", names)
	}
	tabletest.Write(t, l.path("late.csv"), "")
	listed, _ := l.Tables(t.Context())
	for name, want := range map[string]string{"sales": "Sales", "dup": "dup", "late": "late", "notes": ""} {
		if table, _, err := files.Lookup(listed, name); table.Name != want || err != nil {
			t.Errorf("%s finds %q, %v", name, table.Name, err)
		}
	}
	_, _, err = files.Lookup(listed, "Dup")
	tabletest.ExpectError(t, err, sqlerr.AmbiguousAlias)
}

func TestSnapshotsFollowTheFiles(t *testing.T) {
	l := newLake(t, map[string]string{"t/a.csv": "v\n1\n2\n"})
	before := l.expect("t", plain, "v bigint", "1", "2")
	if l.expect("t", plain, "v bigint", "1", "2") != before {
		t.Error("unchanged files gave a new snapshot")
	}
	info, err := os.Stat(l.path("t/a.csv"))
	tabletest.Check(t, err)
	tabletest.Write(t, l.path("t/a.csv"), "v\n3\n4\n")
	tabletest.Check(t, os.Chtimes(l.path("t/a.csv"), info.ModTime(), info.ModTime()))
	if _, err = tabletest.Rows(before); !files.Changed(err) {
		t.Errorf("reading the old version: %v", err)
	}
	tabletest.ExpectError(t, err, sqlerr.SerializationFailure, "a.csv")
	rewritten := l.expect("t", plain, "v bigint", "3", "4")
	tabletest.Write(t, l.path("t/b.csv"), "v\n5\n")
	grown := l.expect("t", plain, "v bigint", "3", "4", "5")
	if rewritten.Splits[0].ID() == before.Splits[0].ID() || rewritten.Splits[0].ID() != grown.Splits[0].ID() || rewritten.Version == grown.Version {
		t.Error("IDs and versions do not follow the contents")
	}
}

func TestColumnsMatchByName(t *testing.T) {
	l := newLake(t, map[string]string{"c/1.csv": "code,x\n\"1,000\",\n", "c/2.csv": "X,code\n2.5,007\n", "c/3.csv": ""})
	l.parquet("up/1.parquet", "id int4, n text", "1|a")
	l.parquet("up/2.parquet", "n text, id int8, z int4", "b|5000000000|7")
	l.expect("up", plain, "id bigint, n text, z integer", "1|a|∅", "5000000000|b|7")
	tabletest.Check(t, os.Rename(l.path("up/1.parquet"), l.path("up/3.parquet")))
	l.expect("up", plain, "n text, id bigint, z integer", "b|5000000000|7", "a|1|∅")
	l.expect("c", plain, "code text, x numeric", "1,000|∅", "007|2.5")

	tabletest.Write(t, l.path("c/4.csv"), "x\n1e-3\n")
	l.expect("c", plain, "code text, x double precision", "1,000|∅", "007|2.5", "∅|0.001")
	tabletest.Write(t, l.path("c/5.csv"), "x\n0.12345678901234567891\n")
	l.refuses("c", plain, sqlerr.NumericValueOutOfRange, "5.csv")

	l.parquet("wide/1.parquet", "d date, n int8, s int4", "2025-01-31|1|2")
	l.parquet("wide/2.parquet", "d timestamp, n float8, s text", "2025-01-31 10:00|0.5|x")
	l.expect("wide", plain, "d timestamp without time zone, n double precision, s text", "2025-01-31 00:00:00|1|2", "2025-01-31 10:00:00|0.5|x")
	l.parquet("wide/3.parquet", "n int8", "9007199254740993")
	l.refuses("wide", plain, sqlerr.NumericValueOutOfRange, "3.parquet", "9007199254740993")
}

func TestPartitions(t *testing.T) {
	l := newLake(t, map[string]string{
		"m/m=2/a.csv": "v\n1\n", "m/m=10/a.csv": "v\n2\n", "m/m=__HIVE_DEFAULT_PARTITION__/a.csv": "v\n3\n",
		"c/c=007/d=2025-01-31/a.csv": "v\n1\n", "c/c=a%2Fb/a.csv": "v\n2\n",
	})
	table := l.expect("m", plain, "v bigint, m integer", "2|10", "1|2", "3|∅")
	if stats := table.Splits[0].Stats(1); !stats.Bounded || stats.Min.Int != 10 || stats.Max.Int != 10 {
		t.Errorf("m=10 has %+v", stats)
	}
	l.expect("c", plain, "v bigint, c text, d date", "1|007|2025-01-31", "2|a/b|∅")
	l.expect("m", files.Definition{Columns: columns("m text, v int4")}, "m text, v integer", "10|2", "2|1", "∅|3")
	l.expect("*/c=a*/*.csv", files.Definition{Options: map[string]string{"hive_partitioning": "off", "filename": "on"}},
		"v bigint, _file text", "2|"+l.path("c/c=a%2Fb/a.csv"))
	l.expect("c/**/a.csv", plain, "v bigint, c text, d date", "1|007|2025-01-31", "2|a/b|∅")
}

func TestLateValuesArriveIntact(t *testing.T) {
	const early = 200_000
	l := newLake(t, map[string]string{
		"t.csv": "v\n" + strings.Repeat("1\n", early) + "2.5\n", "t.jsonl": strings.Repeat("{\"v\":1}\n", early) + `{"v":2.5,"late":"x"}`,
	})
	l.expect("t.csv", plain, "v numeric", append(slices.Repeat([]string{"1"}, early), "2.5")...)
	l.expect("t.jsonl", plain, "v numeric, late text", append(slices.Repeat([]string{"1|∅"}, early), "2.5|x")...)
	declared := files.Definition{Columns: columns("v int4")}
	l.refuses("t.csv", declared, sqlerr.InvalidTextRepresentation, "t.csv", `line 200002, column "v"`, "2.5")
	l.refuses("t.jsonl", declared, sqlerr.InvalidTextRepresentation, "t.jsonl", `line 200001, column "v"`)
}

func TestGuessesLoseNothing(t *testing.T) {
	l := newLake(t, map[string]string{"t.csv": "code,id,day\n00420,1234567890123456789012,03/04/2025\n0071,1,05/06/2025\n"})
	l.refuses("t.csv", plain, sqlerr.InvalidDatetimeFormat, "t.csv", "line 2", "day or the month", "date_format")
	l.refuses("t.csv", files.Definition{Columns: columns("day date")}, sqlerr.InvalidDatetimeFormat, "date_format")
	l.expect("t.csv", files.Definition{Options: map[string]string{"dateFormat": "DD/MM/YYYY"}},
		"code text, id numeric, day date", "00420|1234567890123456789012|2025-04-03", "0071|1|2025-06-05")
	l.refuses("t.csv", files.Definition{Options: map[string]string{"delimeter": ";"}}, sqlerr.InvalidParameterValue, "delimeter")
}

func TestDeclaredColumns(t *testing.T) {
	l := newLake(t, map[string]string{"named.csv": "a,b\n1,2.345\n", "bare.csv": "x,y\nz,w\n", "none/_SUCCESS": ""})
	l.expect("named.csv", files.Definition{Columns: columns("B text, a int2")}, "B text, a smallint", "2.345|1")
	rounded := []types.Field{{Name: "x", Type: types.Text}, {Name: "y", Type: types.Numeric, Modifier: types.NumericModifier(3, 2)}}
	l.expect("named.csv", files.Definition{Columns: rounded}, "x text, y numeric(3,2)", "1|2.35")
	l.expect("bare.csv", files.Definition{Columns: columns("p text, q text")}, "p text, q text", "x|y", "z|w")
	l.refuses("named.csv", files.Definition{Columns: columns("b text, typo text")}, sqlerr.UndefinedColumn, "typo")
	l.expect("none", files.Definition{Columns: columns("a int4")}, "a integer")
	l.refuses("none", plain, sqlerr.UndefinedFile)
}

func TestCompressedText(t *testing.T) {
	text := "v\n" + strings.Repeat("12345\n", 100_000)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(text))
	tabletest.Check(t, w.Close())
	encoder, err := zstd.NewWriter(nil)
	tabletest.Check(t, err)
	l := newLake(t, map[string]string{
		"t/a.csv.gz": zipped.String(), "t/b.csv.zst": string(encoder.EncodeAll([]byte(text), nil)), "cut.csv.gz": zipped.String()[:zipped.Len()-9],
	})
	l.expect("t", plain, "v bigint", slices.Repeat([]string{"12345"}, 200_000)...)
	l.refuses("cut.csv.gz", plain, sqlerr.DataCorrupted, "cut.csv.gz")
}

func TestBadFilesAreNamed(t *testing.T) {
	l := newLake(t, map[string]string{
		"t/_SUCCESS": "", "t/.x.crc": "x", "t/README.md": "x", "mixed/a.csv": "", "mixed/b.json": "", "delta/_delta_log/0.json": "",
	})
	l.parquet("t/1.parquet", "v int4", "1")
	l.parquet("t/2.parquet", "v int4", "2")
	l.expect("t", plain, "v integer", "1", "2")
	whole, err := os.ReadFile(l.path("t/2.parquet"))
	tabletest.Check(t, err)
	tabletest.Write(t, l.path("t/3.parquet"), whole[:len(whole)-9])
	_, err = l.Snapshot(t.Context(), files.Definition{Location: l.path("t")})
	tabletest.ExpectError(t, err, sqlerr.DataCorrupted, "3.parquet")
	l.refuses("mixed", plain, sqlerr.WrongObjectType, "csv", "json")
	l.refuses("delta", plain, sqlerr.FeatureNotSupported, "Delta Lake")
	_, err = l.Snapshot(t.Context(), files.Definition{Location: "hdfs://cluster/t"})
	tabletest.ExpectError(t, err, sqlerr.FeatureNotSupported, "hdfs://")
}

func TestConfinement(t *testing.T) {
	l := newLake(t, map[string]string{"t/a.csv": "v\n1\n", "private/p.csv": "v\n1\n"})
	outside := t.TempDir()
	tabletest.Write(t, outside+"/s.csv", "v\n1\n")
	for link, target := range map[string]string{"out": outside, "t/b.csv": outside + "/s.csv", "in.csv": l.path("t/a.csv")} {
		tabletest.Check(t, os.Symlink(target, l.path(link)))
	}
	l.expect("in.csv", plain, "v bigint", "1")
	up := "../" + filepath.Base(outside)
	for _, name := range []string{up + "/s.csv", up + "/missing.csv", up + "/*.csv", "out/s.csv", "out", "t", "t/b.csv", "private/p.csv"} {
		l.refuses(name, plain, sqlerr.InsufficientPrivilege)
	}
	for _, name := range []string{up + "/w.parquet", "out/new/w.parquet", "t/b.csv", "private/w.parquet"} {
		_, err := l.export(name, columns("v int4"), nil)
		tabletest.ExpectError(t, err, sqlerr.InsufficientPrivilege)
	}

	oneFile, err := files.Open(t.Context(), files.Config{Paths: []string{"named=" + l.path("t/a.csv")}})
	tabletest.Check(t, err)
	l.Catalog = oneFile
	l.expect("t/a.csv", plain, "v bigint", "1")
	l.refuses("t", plain, sqlerr.InsufficientPrivilege)
	_, err = l.export("t/a.csv", columns("v int4"), nil)
	tabletest.ExpectError(t, err, sqlerr.InsufficientPrivilege)
}

func TestALinkToAPipeIsRefusedWithoutWaiting(t *testing.T) {
	l := newLake(t, map[string]string{"t/a.csv": "v\n1\n"})
	tabletest.Check(t, syscall.Mkfifo(l.path("pipe"), 0o600))
	tabletest.Check(t, os.Symlink("../pipe", l.path("t/b.csv")))
	l.refuses("t", plain, sqlerr.IOError, "not a regular file")
}

func TestExportsAreWholeOrAbsent(t *testing.T) {
	l := newLake(t, nil)
	fields, rows := columns("v int4, k text"), []string{"1|../x", "2|__HIVE_DEFAULT_PARTITION__", "3|∅", "4|a=b c"}
	l.parquet("old.parquet", "v int4", "1")
	for name, by := range map[string][]string{"old.parquet": nil, "parts": {"K"}} {
		export, err := l.export(name, fields, by, rows...)
		tabletest.Check(t, err)
		export.Abort()
	}
	if left, _ := os.ReadDir(l.dir); len(left) != 1 {
		t.Errorf("aborted exports left %v", left)
	}
	l.expect("old.parquet", plain, "v integer", "1")

	export, err := l.export("parts", fields, []string{"k"}, rows...)
	tabletest.Check(t, err)
	l.refuses("parts", plain, sqlerr.UndefinedFile)
	tabletest.Check(t, export.Commit())
	l.expect("parts", plain, "v integer, k text", rows...)
	_, err = l.export("parts", fields, []string{"k"})
	tabletest.ExpectError(t, err, sqlerr.DuplicateFile)
}
