package rehearsal

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACommandIsStoppedOnceItTriesToLeaveTheSimulator(t *testing.T) {
	t.Parallel()
	vault := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request got out") }))
	defer vault.Close()
	s := &stack{rehearsal: &rehearsal{scratch: t.TempDir()}}
	require.NoError(t, s.startAzure())
	defer s.azure.Close()
	proxy, err := url.Parse(s.azure.Env()["HTTP_PROXY"])
	require.NoError(t, err)

	ctx, stop := s.watchProxy(t.Context())
	defer stop()
	response, err := (&http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}).Get(vault.URL)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	// A provider would now retry until its timeout.
	<-ctx.Done()
	assert.ErrorContains(t, context.Cause(ctx), "the stack tried to reach "+vault.Listener.Addr().String())
}
