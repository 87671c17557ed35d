package eval

import (
	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// HipifyCall is what CMake tells hipify_torch's hipify().
type HipifyCall struct {
	IncludeDirs []string // as written: absolute, or relative to the folder that it converts
	Maps        []string
	ConfigFiles []string // JSON, which may replace the folder and the other arguments
	HasIgnores  bool
	Version2    bool
}

func (w *cmakeWalk) noteHipify(arguments []value, at position) {
	values := map[string][]string{}
	keyword := ""
	for _, argument := range arguments {
		switch text := argument.text; text {
		case "CUDA_SOURCE_DIR", "HIP_SOURCE_DIR", "HEADER_INCLUDE_DIR", "IGNORES", "CUSTOM_MAP_FILE", "CONFIG_FILE", "V2":
			keyword, values[text] = text, []string{}
		default:
			values[keyword] = append(values[keyword], text)
		}
	}
	if values["CUDA_SOURCE_DIR"] == nil && values["CONFIG_FILE"] == nil {
		return // a function of the project's own
	}
	hipify := &HipifyCall{IncludeDirs: values["HEADER_INCLUDE_DIR"], HasIgnores: len(values["IGNORES"]) > 0, Version2: values["V2"] != nil}
	for _, file := range values["CUSTOM_MAP_FILE"] {
		hipify.Maps = append(hipify.Maps, at.abs(file))
	}
	for _, file := range values["CONFIG_FILE"] {
		hipify.ConfigFiles = append(hipify.ConfigFiles, at.abs(file))
	}
	conversion := Conversion{Converter: rules.Torch, Form: CMakeCall, Name: "hipify", Place: at.place, Dir: at.dir, Hipify: hipify}
	for _, dir := range values["CUDA_SOURCE_DIR"] {
		if project.IsDir(at.abs(dir)) {
			conversion.Dir = at.abs(dir)
		}
	}
	w.Conversions = append(w.Conversions, conversion)
}
