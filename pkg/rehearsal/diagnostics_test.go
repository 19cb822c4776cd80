package rehearsal

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEvenAShortTokenInAnAddressIsHidden(t *testing.T) {
	assert.Equal(t, "https://(sensitive)@host/a@b", withoutSnippets(errors.New("https://hunter2@host/a@b")))
}
