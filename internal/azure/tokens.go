package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
)

// The Azure SDK has no credential for GitHub Actions, and its credentials for Azure Pipelines and
// managed identities take no address, as the provider's do. So these three requests are made here.

// tokenService is where a CI system or a machine hands out tokens.
type tokenService struct {
	name, method, address string
	// query adds the parameters that the address does not have yet.
	query     map[string]string
	header    http.Header
	transport *http.Client
}

// tokenAnswer has the fields of all three services.
type tokenAnswer struct {
	Value       string `json:"value"`
	OIDCToken   string `json:"oidcToken"`
	AccessToken string `json:"access_token"`
	// ExpiresIn is seconds, sometimes in quotes.
	ExpiresIn json.Number `json:"expires_in"`
}

func (t tokenService) ask(ctx context.Context) (token string, lifetime time.Duration, err error) {
	request, err := runtime.NewRequest(ctx, t.method, t.address)
	if err != nil {
		return "", 0, fmt.Errorf("the address of %s is not an HTTP URL", t.name)
	}
	query := request.Raw().URL.Query()
	for name, value := range t.query {
		if value != "" && query.Get(name) == "" {
			query.Set(name, value)
		}
	}
	request.Raw().URL.RawQuery, request.Raw().Header = query.Encode(), t.header.Clone()
	response, err := runtime.NewPipeline("holdfast", "v1.0.0", runtime.PipelineOptions{}, &policy.ClientOptions{
		Transport: t.transport, Retry: policy.RetryOptions{MaxRetries: 2, TryTimeout: 15 * time.Second},
	}).Do(request)
	if failed, isURLError := errors.AsType[*url.Error](err); isURLError {
		// The address may hold a secret.
		err = failed.Err
	}
	if err != nil {
		return "", 0, fmt.Errorf("%s cannot be reached: %w", t.name, err)
	}
	defer response.Body.Close()
	var answer tokenAnswer
	err = json.NewDecoder(response.Body).Decode(&answer)
	if token = cmp.Or(answer.Value, answer.OIDCToken, answer.AccessToken); err != nil || token == "" || response.StatusCode >= http.StatusMultipleChoices {
		return "", 0, fmt.Errorf("%s answered %s, with no token", t.name, response.Status)
	}
	// Without a lifetime the token is asked for again each time.
	seconds, _ := answer.ExpiresIn.Int64()
	return token, time.Duration(seconds) * time.Second, nil
}

// assertion returns a federated token.
func (t tokenService) assertion(ctx context.Context) (string, error) {
	token, _, err := t.ask(ctx)
	return token, err
}

// GetToken makes a managed identity's service a credential.
func (t tokenService) GetToken(ctx context.Context, _ policy.TokenRequestOptions) (azcore.AccessToken, error) {
	token, lifetime, err := t.ask(ctx)
	return azcore.AccessToken{Token: token, ExpiresOn: time.Now().Add(lifetime)}, err
}

// pipelineService returns the token service of the CI job, and false outside one.
func pipelineService(env Environment, transport *http.Client) (tokenService, bool) {
	bearer := env.first("ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN")
	service := tokenService{
		name: "the token service of GitHub Actions", method: http.MethodGet, transport: transport,
		address: env.first("ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"),
		query:   map[string]string{"audience": "api://AzureADTokenExchange"},
		header:  http.Header{"Authorization": {"Bearer " + bearer}, "Accept": {"application/json"}},
	}
	if connection := env.first("ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID"); connection != "" {
		service.name, service.method = "the token service of Azure Pipelines", http.MethodPost
		service.query["api-version"], service.query["serviceConnectionId"] = "7.1", connection
		service.header.Set("Content-Type", "application/json")
	}
	return service, bearer != "" && service.address != ""
}

// identityService returns the service of the machine's managed identity, which no proxy can reach.
func identityService(env Environment, client, resource string, transport *http.Client) tokenService {
	direct := transport.Transport.(*http.Transport).Clone()
	direct.Proxy = nil
	return tokenService{
		name: "the managed identity endpoint", method: http.MethodGet, transport: &http.Client{Transport: direct},
		address: cmp.Or(env.first("ARM_MSI_ENDPOINT"), "http://169.254.169.254/metadata/identity/oauth2/token"),
		query:   map[string]string{"api-version": cmp.Or(env.first("ARM_MSI_API_VERSION"), "2018-02-01"), "resource": resource, "client_id": client},
		header:  http.Header{"Metadata": {"true"}},
	}
}
