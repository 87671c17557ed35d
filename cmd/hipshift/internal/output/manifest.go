package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"unicode/utf8"
)

const manifestVersion = 1

// manifest records what hipshift wrote to a folder.
type manifest struct {
	Version int      `json:"version"`
	Files   []record `json:"files"` // sorted by path
}

// record is one written file. Its paths are relative to the folder.
type record struct {
	Path   exactPath `json:"path"`
	Input  exactPath `json:"input,omitempty"` // empty for a generated file
	Digest digest    `json:"digest"`
	// Previous is set while the file is being replaced, when either content may be found.
	Previous digest `json:"previous,omitempty"`
}

// wrote reports whether a file with this digest is as hipshift left it.
func (r record) wrote(d digest) bool { return d != absent && (d == r.Digest || d == r.Previous) }

// exactPath is a slash-separated path that survives JSON even if it is not UTF-8, by being quoted.
type exactPath string

func (p exactPath) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(p)) || p != "" && p[0] == '"' {
		return strconv.AppendQuote(nil, string(p)), nil
	}
	return []byte(p), nil
}

func (p *exactPath) UnmarshalText(text []byte) (err error) {
	path := string(text)
	if path != "" && path[0] == '"' {
		path, err = strconv.Unquote(path)
	}
	*p = exactPath(path)
	return err
}

// readManifest returns the records by path; none if there is no manifest.
func readManifest(path string) (map[string]record, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var m manifest
	err = json.Unmarshal(content, &m)
	if m.Version > manifestVersion {
		return nil, fmt.Errorf("%s has format version %d, from a newer hipshift", path, m.Version)
	} else if err != nil || m.Version != manifestVersion {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	records := make(map[string]record, len(m.Files))
	for _, r := range m.Files {
		name := string(r.Path)
		if !filepath.IsLocal(name) || filepath.Clean(name) != name {
			return nil, fmt.Errorf("%s names %q, which is no path inside its folder", path, name)
		}
		records[name] = r
	}
	return records, nil
}

func encodeManifest(files []record) ([]byte, error) {
	content, err := json.MarshalIndent(manifest{Version: manifestVersion, Files: files}, "", " ")
	return append(content, '\n'), err
}
