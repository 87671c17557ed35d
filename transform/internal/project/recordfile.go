package project

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/tomlfile"
	"github.com/hipshift/hipshift/transform/internal/compat"
)

const (
	recordVersion = 1
	recordHeading = "# What the code below this folder was converted for. hipshift writes it; commit it with that code.\n"
)

// recordFile is the format of a record. Each file has one line, so that git can merge two records.
// They form an array and no table, which the decoder reads in linear time however long it is.
type recordFile struct {
	Version int            `toml:"version"`
	ROCm    string         `toml:"rocm"`
	Warp    Warp           `toml:"warp,omitempty"`
	Files   []recordedFile `toml:"files,omitempty,inline,multiline"`
}

type recordedFile struct {
	Path      string   `toml:"path"`
	Renamed   bool     `toml:"renamed,omitempty"`
	OwnGroups bool     `toml:"own_groups,omitempty"`
	NoAliases []string `toml:"no_aliases,omitempty"`
	// Conditions has each condition, followed by what it was.
	Conditions [][]string `toml:"conditions,omitempty"`
}

// Encode returns the text of a record. It leaves out a file whose name or conditions are not UTF-8, which TOML cannot hold.
func (r *Record) Encode() (string, error) {
	content := recordFile{Version: recordVersion, ROCm: r.ROCm.String(), Warp: r.Warp}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		history := r.Files[name]
		file := recordedFile{Path: name, Renamed: history.Renamed, OwnGroups: history.OwnGroups, NoAliases: history.NoAliases}
		for _, condition := range slices.Sorted(maps.Keys(history.Conditions)) {
			file.Conditions = append(file.Conditions, append([]string{condition}, history.Conditions[condition]...))
		}
		if !history.IsEmpty() && utf8.ValidString(fmt.Sprint(file)) {
			content.Files = append(content.Files, file)
		}
	}
	text, err := toml.Marshal(content)
	// With a comma after the last file too, keeping both sides of a merge conflict gives a valid record.
	return recordHeading + strings.Replace(string(text), "}\n]\n", "},\n]\n", 1), err
}

// ReadRecord returns the record in a folder, or nil. Code that was converted before there were records
// has only its generated header, which states the warp width.
func ReadRecord(tree *Tree, dir string) (*Record, error) {
	name := path.Join(dir, RecordName)
	text, err := tree.Read(name)
	if err != nil && tree.Find(name) == "" {
		return recordFromHeader(tree, dir), nil
	} else if err != nil {
		return nil, err
	}
	record, err := decodeRecord(tree.Rel(name), strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return nil, err
	}
	record.Dir = dir
	return record, nil
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7}) `)
	statedVersion  = regexp.MustCompile(`(?m)^version *= *(\d+)`)
)

func decodeRecord(name, text string) (*Record, error) {
	if at := conflictMarker.FindStringIndex(text); at != nil {
		return nil, fmt.Errorf("%s:%d: it has a merge conflict; keep the files that either side lists, and if warp or rocm differ, "+
			"convert one side's code again for the other's", name, 1+strings.Count(text[:at[0]], "\n"))
	}
	if stated := statedVersion.FindStringSubmatch(text); stated != nil && stated[1] != fmt.Sprint(recordVersion) {
		return nil, fmt.Errorf("%s has format version %s, from a newer hipshift", name, stated[1])
	}
	var content recordFile
	if err := decodeAnyLength(name, text, &content); err != nil {
		return nil, err
	}
	rocm, err := rules.ParseRange(content.ROCm)
	if content.Version == 0 || content.ROCm == "" {
		err = errors.New("it lacks its version or rocm; restore it from git")
	}
	if err == nil && content.Warp != "" {
		err = content.Warp.UnmarshalText([]byte(content.Warp))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	record := &Record{ROCm: rocm, Warp: content.Warp, Files: map[string]History{}}
	for _, file := range content.Files {
		history := History{Renamed: file.Renamed, OwnGroups: file.OwnGroups, NoAliases: file.NoAliases, Conditions: map[string][]string{}}
		for _, condition := range file.Conditions {
			if len(condition) > 1 {
				history.Conditions[condition[0]] = condition[1:]
			}
		}
		record.Files[file.Path] = history
	}
	return record, nil
}

// decodeAnyLength is [tomlfile.Decode], whose limit on lines does not count those of the files.
func decodeAnyLength(name, text string, into *recordFile) error {
	lines := strings.Count(text, "\n")
	if lines <= tomlfile.MaxLines || lines-strings.Count(text, "\n  {path = ") > tomlfile.MaxLines {
		_, err := tomlfile.Decode(name, []byte(text), into)
		return err
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func recordFromHeader(tree *Tree, dir string) *Record {
	text, _ := tree.Read(path.Join(dir, compat.FileName)) // none, or someone else's, records nothing
	switch width, ok := compat.WidthOf(text); {
	case !ok:
		return nil
	case width == compat.WarpNative:
		return &Record{Dir: dir, Warp: WarpNative}
	}
	return &Record{Dir: dir, Warp: Warp32}
}
