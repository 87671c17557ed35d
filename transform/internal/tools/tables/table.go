package tables

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
)

// tables is the data that the generator keeps.
type tables struct {
	names       *table[rules.Name]
	headers     *table[rules.Header]
	hipNames    *table[rules.Availability]
	hipHeaders  *table[rules.Availability]
	cubNames    *table[rules.CUBName]
	converters  *table[replacements]
	earlierPerl *table[rules.EarlierPerl]

	files map[string]string // the text of each, by path
}

// replacements is a line of converters.toml. An empty text is a replacement too.
type replacements struct {
	Torch   *string `toml:"torch"`
	TorchV1 *string `toml:"torch-v1"`
	Perl    *string `toml:"perl"`
}

// table is one section of a file, with one entry to a line.
type table[T any] struct {
	entries map[string]T

	path, section string
}

func readTables(folder string) (*tables, error) {
	t := &tables{files: map[string]string{}}
	return t, errors.Join(
		readTable(t, &t.names, filepath.Join(folder, "names.toml"), "names"),
		readTable(t, &t.headers, filepath.Join(folder, "headers.toml"), "headers"),
		readTable(t, &t.hipNames, filepath.Join(folder, "hip.toml"), "hip_names"),
		readTable(t, &t.hipHeaders, filepath.Join(folder, "hip.toml"), "hip_headers"),
		readTable(t, &t.cubNames, filepath.Join(folder, "cub.toml"), "cub_names"),
		readTable(t, &t.converters, filepath.Join(folder, "converters.toml"), "converters"),
		readTable(t, &t.earlierPerl, filepath.Join(folder, "converters.toml"), "earlier_perl"),
	)
}

func readTable[T any](all *tables, into **table[T], path, section string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	t := &table[T]{entries: map[string]T{}, path: path, section: section}
	*into, all.files[path] = t, string(content)
	if !strings.Contains(string(content), "["+section+"]\n") {
		return fmt.Errorf("%s has no [%s]", path, section)
	}
	_, body, _ := t.cut(string(content))
	for line := range strings.Lines(body) { // the decoder is quadratic in the keys of a table
		if strings.HasPrefix(line, "#") {
			return fmt.Errorf("%s: sorting [%s] would displace its comment; move that above the table", path, section)
		}
		if err := toml.Unmarshal([]byte(line), &t.entries); err != nil {
			return fmt.Errorf("%s: %q: %w", path, line, err)
		}
	}
	return nil
}

// cut returns the lines of the table, which end at an empty one, and the text around them.
func (t *table[T]) cut(text string) (before, body, after string) {
	title := "[" + t.section + "]\n"
	start := strings.Index(text, title) + len(title)
	end := len(text)
	if gap := strings.Index(text[start-1:], "\n\n"); gap >= 0 {
		end = start + gap
	}
	return text[:start], text[start:end], text[end:]
}

var bareKey = regexp.MustCompile(`^\w+$`)

func (t *table[T]) writeInto(files map[string]string) {
	var lines []string
	for _, key := range sortedKeys(t.entries) {
		entry := t.entries[key]
		if !bareKey.MatchString(key) {
			key = strconv.Quote(key)
		}
		value := "{}"
		if fields := fieldsOf(reflect.ValueOf(entry)); len(fields) > 0 {
			value = "{ " + strings.Join(fields, ", ") + " }"
		}
		lines = append(lines, key+" = "+value+"\n")
	}
	if t.section == "names" {
		slices.Sort(lines) // lookups bisect the lines, quotes and all
	}
	before, _, after := t.cut(files[t.path])
	files[t.path] = before + strings.Join(lines, "") + after
}

// fieldsOf spells the fields of a struct that are set. The TOML encoder has other quotes than the tables' readers expect.
func fieldsOf(entry reflect.Value) (fields []string) {
	for n := range entry.NumField() {
		field, value := entry.Type().Field(n), entry.Field(n)
		switch {
		case field.Anonymous:
			fields = append(fields, fieldsOf(value)...)
		case value.IsZero():
		case value.Kind() == reflect.Bool:
			fields = append(fields, field.Tag.Get("toml")+" = true")
		default:
			fields = append(fields, field.Tag.Get("toml")+" = "+strconv.Quote(fmt.Sprint(reflect.Indirect(value))))
		}
	}
	return fields
}

func (t *tables) save(onlyCompare bool) error {
	updated := maps.Clone(t.files)
	t.names.writeInto(updated)
	t.headers.writeInto(updated)
	t.hipNames.writeInto(updated)
	t.hipHeaders.writeInto(updated)
	t.cubNames.writeInto(updated)
	t.converters.writeInto(updated)
	t.earlierPerl.writeInto(updated)
	var failures []error
	for _, path := range slices.Sorted(maps.Keys(updated)) {
		switch {
		case updated[path] == t.files[path]:
		case onlyCompare:
			failures = append(failures, fmt.Errorf("%s is out of date or out of order; run `make tables`, and read the diff", path))
		default:
			fmt.Println("updated", path)
			failures = append(failures, os.WriteFile(path, []byte(updated[path]), 0o644))
		}
	}
	return errors.Join(failures...)
}
