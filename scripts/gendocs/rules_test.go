package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheListOfRulesIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../" + rulesPage)
	require.NoError(t, err)
	want, err := withRules(string(page))
	require.NoError(t, err)
	assert.Equal(t, want, string(page), "run `make docs`")

	_, err = withRules("a page without markers")
	assert.ErrorContains(t, err, "lacks the markers")
}
