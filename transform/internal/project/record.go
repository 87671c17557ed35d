package project

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/rules/tomlfile"
	"github.com/hipshift/hipshift/transform/internal/compat"
)

// RecordName is the file in which a conversion leaves what later runs must know of its result.
const RecordName = ".hipshift-converted.toml"

const (
	recordVersion = 1
	recordHeading = "# What the code below this folder was converted for. hipshift writes it; commit it with that code.\n"
)

// Record says how the code below a folder was converted. The methods take a nil record for code that was not.
type Record struct {
	Dir  string
	ROCm rules.Range // zero if it is not known
	Warp Warp        // empty if no code depends on it
	// conditions has, by file, the conditions whose macros were renamed, each with what it was.
	conditions map[string]map[string]string
}

// recordFile is the format of a record.
type recordFile struct {
	Version    int                          `toml:"version"`
	ROCm       string                       `toml:"rocm"`
	Warp       Warp                         `toml:"warp,omitempty"`
	Conditions map[string]map[string]string `toml:"conditions,omitempty"`
}

// ConditionsOf returns the converted conditions of a file.
func (r *Record) ConditionsOf(file string) map[string]string {
	if r == nil || len(r.conditions) == 0 {
		return nil
	}
	return r.conditions[Relative(r.Dir, file)]
}

// Updated returns the text of the record after a run, which gives the conditions of the files that it converted
// by their relative paths. An empty warp keeps the one that is recorded.
func (r *Record) Updated(rocm rules.Range, warp Warp, conditions map[string]map[string]string) (string, error) {
	file := recordFile{Version: recordVersion, ROCm: rocm.String(), Warp: warp, Conditions: map[string]map[string]string{}}
	if r != nil {
		if maps.Copy(file.Conditions, r.conditions); warp == "" {
			file.Warp = r.Warp
		}
	}
	maps.Copy(file.Conditions, conditions)
	maps.DeleteFunc(file.Conditions, func(name string, originals map[string]string) bool {
		return len(originals) == 0 || !isText(name, originals)
	})
	text, err := toml.Marshal(file)
	return recordHeading + string(text), err
}

// isText reports whether TOML, which is UTF-8, can hold an entry.
func isText(name string, originals map[string]string) bool {
	return utf8.ValidString(fmt.Sprint(name, originals))
}

// Records finds the records of a tree. It is safe for concurrent use.
type Records struct {
	tree  *Tree
	top   string   // no record above it counts
	byDir sync.Map // folder to func() (*Record, error), for the nearest at or above it
}

func newRecords(tree *Tree) *Records {
	top := tree.Root
	if repository := RepositoryOf(top); repository != "" && !Exists(tree.Abs(ConfigName)) {
		top = repository
	}
	return &Records{tree: tree, top: top}
}

// Of returns the nearest record above a file, or nil. [Records.Concerning] reports those that cannot be read.
func (rs *Records) Of(file string) *Record {
	record, _ := rs.nearest(path.Dir(file))
	return record
}

// Concerning returns the records at, above and below some files and folders.
func (rs *Records) Concerning(paths []string) (records []*Record, err error) {
	var dirs []string
	for _, given := range paths {
		if !IsDir(given) {
			dirs = append(dirs, path.Dir(given))
			continue
		}
		dirs = append(dirs, given)
		for _, file := range rs.tree.Listing().Files {
			if name := path.Base(file); (name == RecordName || name == compat.FileName) && Within(given, file) {
				dirs = append(dirs, path.Dir(file))
			}
		}
	}
	for _, dir := range dirs {
		record, err := rs.nearest(dir)
		if err != nil {
			return nil, err
		}
		if record != nil && !slices.Contains(records, record) {
			records = append(records, record)
		}
	}
	return records, nil
}

func (rs *Records) nearest(dir string) (*Record, error) {
	find, known := rs.byDir.Load(dir)
	if !known {
		find, _ = rs.byDir.LoadOrStore(dir, sync.OnceValues(func() (*Record, error) { return rs.search(dir) }))
	}
	return find.(func() (*Record, error))()
}

func (rs *Records) search(dir string) (*Record, error) {
	record, err := ReadRecord(rs.tree, dir)
	if err != nil || record != nil && !record.ROCm.IsZero() || dir == rs.top || !Within(rs.top, dir) {
		return record, err
	}
	// A generated header without a record beside it belongs to the record above, if there is one.
	above, err := rs.nearest(path.Dir(dir))
	if above == nil || record != nil && above.Warp != "" && above.Warp != record.Warp {
		return record, err
	}
	return above, err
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
	var version struct{ Version int }
	if err := toml.Unmarshal([]byte(text), &version); err == nil && version.Version > recordVersion {
		return nil, fmt.Errorf("%s has format version %d, from a newer hipshift", tree.Rel(name), version.Version)
	}
	var content recordFile
	file, err := tomlfile.Decode(tree.Rel(name), []byte(text), &content)
	if err != nil {
		return nil, err
	}
	rocm, err := rules.ParseRange(content.ROCm)
	if err != nil {
		return nil, file.ErrorAt("rocm", err)
	}
	return &Record{Dir: dir, ROCm: rocm, Warp: content.Warp, conditions: content.Conditions}, nil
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
