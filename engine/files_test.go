package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// overFiles returns a session whose one PATH holds the files, and may be written.
// In what it is given, @ stands for that folder.
func overFiles(t *testing.T, files map[string]string) (check func(text, want string)) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := connect(t, open(t, Config{Paths: []string{dir}, Allow: []string{dir}}), Login{})
	return func(text, want string) {
		t.Helper()
		expect(t, s, strings.ReplaceAll(text, "@", dir), strings.ReplaceAll(want, "@", dir))
	}
}

func TestSQLNamesFiles(t *testing.T) {
	check := overFiles(t, map[string]string{
		"t/m=2/a.csv": "Day;V\n03/04/2025;1,5\n", "t/m=10/a.csv": "Day;V\n05/06/2025;2\n", "t/m=__HIVE_DEFAULT_PARTITION__/a.csv": "Day;V\n;0\n",
	})
	check("select count(*) filter (where m > 9), count(*) filter (where m is null), sum(v), pg_typeof(min(m)) from t", "1 1 3.5 integer")
	check("select day from t", "22007")
	check("select min(day) from read_csv('@/t/*/*.csv', date_format => 'DD/MM/YYYY', header => true)", "2025-04-03")
	check("create table u (m int, day date) using csv options (date_format 'MM/DD/YYYY') location '@/t'", "")
	check("select *, _file from u where m = 2", "2 2025-03-04 @/t/m=2/a.csv")
	check("cache table u", "")
	check("select count(distinct x._file) from u x join t using (m)", "2")
	check("select _file, * from read_csv('@/t/m=2/a.csv', all_text => true)", "@/t/m=2/a.csv 03/04/2025 1,5")
	check("select * from read_csv('@/t', colour => 1)", "22023")
	check("select * from read_csv('@/missing.csv')", "58P01")
	check("select * from read_csv('@/../x.csv')", "42501")
	check("select * from read_parquet('@/t/m=2/a.csv')", "XX001")
	check("select * from read_json('hdfs://host/x')", "0A000")
}

func TestCopyToAndFromFiles(t *testing.T) {
	check := overFiles(t, nil)
	check("create table src as select * from (values (1, 'a,\"b', date '2025-01-31'), (2, null, null), (3, 'c', '2024-02-29')) v(n, s, d)", "")
	for i, options := range []string{
		"'@/%d.parquet'", "'@/%d.csv.gz'", "'@/%d.tsv'", "'@/%d.json' (array)", "'@/%d.jsonl.zst'", "'@/%d.txt'", "'@/%d' (format binary)",
		"'@/%d' (format csv, delimiter ';')", "'@/%d' (format parquet, compression zstd)",
	} {
		target := fmt.Sprintf(options, i)
		check("copy src to "+target, "")
		check(fmt.Sprintf("create table t%d (n int, s text, d date)", i), "")
		check(fmt.Sprintf("copy t%d from %s", i, strings.NewReplacer(" (array)", "", ", compression zstd", "").Replace(target)), "")
		check(fmt.Sprintf("select * from t%d order by n", i), `1 a,"b 2025-01-31 2 3 c 2024-02-29`)
	}
	check("copy src to '@/parts' (format csv, partition_by (d, s))", "")
	check("select n, s, d + 1 from parts order by n", `1 a,"b 2025-02-01 2 3 c 2024-03-01`)
	check("copy (select 1 / (50000 - i) from generate_series(1, 50000) i) to '@/0.parquet'", "22012")
	check("select count(*) from read_parquet('@/0.parquet')", "3")
	check("copy src to '@/../x.csv'", "42501")
}

func TestRowsOfNullsReadBack(t *testing.T) {
	check := overFiles(t, nil)
	const values = `(null, null), (1, 'a'), (null, null), (null, ''), (null, ' '), (2, null), (null, null), (null, null)`
	for i, columns := range []string{"n, s", "n", "s", "s, s as t", "null::int as n, null as s"} {
		rows := fmt.Sprintf("(select %s from (values %s) v(n, s))", columns, values)
		for j, target := range []string{"'@/%s.csv'", "'@/%s.tsv.gz'", "'@/%s.csv' (format csv, header)", "'@/%s.csv' (delimiter ';')", "'@/%s.json'"} {
			name := fmt.Sprintf("t%d_%d", i, j)
			check(fmt.Sprintf("copy %s to "+target, rows, name), "")
			check(fmt.Sprintf("select count(*), (select count(*) from (select r::text from %s r except all select r::text from %s r)) from %[1]s", name, rows), "8 0")
		}
	}
}

func TestParquetIndexesPrune(t *testing.T) {
	type row struct {
		Rising    int64  `parquet:"rising"`
		Scattered string `parquet:"scattered"`
	}
	rows := make([]row, 50_000)
	for i := range rows {
		rows[i] = row{int64(i), fmt.Sprint(i * 7919 % len(rows) * 2)}
	}
	var file strings.Builder
	if err := parquet.Write(&file, rows, parquet.PageBufferSize(4000), parquet.BloomFilters(parquet.SplitBlockFilter(20, "scattered"))); err != nil {
		t.Fatal(err)
	}
	check := overFiles(t, map[string]string{"t.parquet": file.String()})
	for condition, want := range map[string][2]string{
		"rising = 20000": {"1", "16384"}, "scattered = '4001'": {"0", "0"}, "scattered in ('4001', '4002')": {"1", "50000"},
	} {
		check("select count(*) from t where "+condition, want[0])
		check("select source_rows from ember.jobs where query like '%from t where%' and status <> 'running' order by job_id desc limit 1", want[1])
	}
}

func TestWorkersShareALargeRowGroup(t *testing.T) {
	type row struct {
		ID     int64   `parquet:"id,delta"`
		Word   string  `parquet:"word,dict"`
		Sparse *int64  `parquet:"sparse,optional"`
		List   []int64 `parquet:"list,list"`
	}
	rows := make([]row, 200_001)
	for i := range rows {
		id := int64(i)
		if rows[i] = (row{ID: id, Word: fmt.Sprint(i % 7), List: []int64{id, id}[:i%3]}); i%5 == 0 {
			rows[i].Sparse = &id
		}
	}
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := parquet.WriteFile(path, rows, parquet.PageBufferSize(100_000)); err != nil {
		t.Fatal(err)
	}
	s := connect(t, open(t, Config{Paths: []string{path}, Threads: 3}), Login{})
	expect(t, s, `select count(*) from t where word::int = id % 7 and list = (array[id, id])[1:id % 3]
		and sparse is not distinct from case when id % 5 = 0 then id end`, "200001")
	expect(t, s, "select tasks, source_rows from ember.stages where source_rows > 0 order by job_id desc limit 1", "3 200001")
	expect(t, s, "select count(distinct id), min(id), max(id) from t", "200001 0 200000")
	expect(t, s, "select id from t offset 150000 limit 1", "150000")
}

// Statements this long have the PATHs listed while they are parsed.
func TestLongStatementsSeeTheFilesAsTheyAreOnArrival(t *testing.T) {
	dir, padding := t.TempDir(), strings.Repeat(" ", shortText)
	s := connect(t, open(t, Config{Paths: []string{dir}, Threads: 2}), Login{})
	for round := range 50 {
		value := strconv.Itoa(round * round * round)
		if err := os.WriteFile(filepath.Join(dir, "t"+value+".csv"), []byte("n\n"+value+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		expect(t, s, "select n from t"+value+padding[:round%2*shortText], value)
		expect(t, s, []string{"select from from", "select 1 / 0"}[round/2%2]+padding, []string{"42601", "22012"}[round/2%2])
		if round%3 == 0 {
			expect(t, s, "select n from t0"+padding, "0")
		}
	}
}
