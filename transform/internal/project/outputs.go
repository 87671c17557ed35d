package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/hipshift/hipshift/transform/manifest"
)

// ManifestName is the file that records what hipshift wrote to a folder. What it records is no part of the tree around that folder.
const ManifestName = manifest.Name

// ownPrefix begins the names of what hipshift keeps beside its outputs, such as the staging folder.
const ownPrefix = ".hipshift"

// withoutOutputs takes what hipshift wrote out of a listing. Without a usable manifest, a copy cannot be told
// from a hand-written file. Then the whole folder is left out, and gets an error.
func (t *Tree) withoutOutputs(all *Listing) *Listing {
	if len(all.outputFolders) == 0 {
		return all
	}
	recorded, unusable := map[string]bool{}, map[string]error{}
	for folder := range all.outputFolders {
		records, err := t.readManifest(folder)
		if err != nil {
			unusable[folder] = err
		}
		for _, record := range records {
			recorded[path.Join(folder, string(record.Path))] = true
		}
	}
	rest := all.without(func(file string) bool {
		return recorded[file] || withinAny(unusable, file) || isOwn(all.outputFolders, file)
	})
	rest.outputFolders = all.outputFolders
	maps.Copy(rest.Errors, unusable)
	return rest
}

func (t *Tree) readManifest(folder string) ([]manifest.Record, error) {
	const name = "its " + ManifestName
	content, err := t.Read(path.Join(folder, ManifestName))
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return manifest.Decode(name, []byte(content))
}

// isOwn reports whether a file is, or lies in, something that hipshift keeps for itself in an output folder.
func isOwn(outputFolders map[string]bool, file string) bool {
	end := strings.LastIndex(file, "/"+ownPrefix)
	return end >= 0 && withinAny(outputFolders, file[:end])
}
