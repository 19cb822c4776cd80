package autoglue

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestARedirectTakesTheCredentialNowhere(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	api := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer api.Close()
	client, err := New(Config{URL: api.URL, APIKey: "key"})
	require.NoError(t, err)
	_, err = client.SSHKeyNamed(t.Context(), "deploy")
	require.Error(t, err)
}
