package main

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// inputsFile tells migrate which inputs the module has, when its source is no folder to look in.
const inputsFile = "internal/command/migrate/target/inputs.txt"

var variableHeader = regexp.MustCompile(`(?m)^variable "(\w+)"`)

func inputNames(files map[string][]byte) []byte {
	var names []string
	for name, source := range files {
		if path.Ext(name) != ".tf" {
			continue
		}
		for _, match := range variableHeader.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1])+"\n")
		}
	}
	slices.Sort(names)
	return []byte(strings.Join(slices.Compact(names), ""))
}
