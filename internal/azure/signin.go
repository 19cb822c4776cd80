package azure

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// Connect signs in as the azurerm provider would with the same variables.
func Connect(ctx context.Context, env Environment) (*Client, error) {
	transport, err := newTransport(env)
	if err != nil {
		return nil, err
	}
	configuration, err := findCloud(ctx, env, transport)
	if err != nil {
		return nil, err
	}
	s := signIn{env: env, transport: transport, options: azcore.ClientOptions{Cloud: configuration, Transport: transport}}
	credential, remedy, err := s.findCredential()
	if err != nil {
		return nil, fmt.Errorf("cannot sign in to Azure: %w", err)
	}
	// Signing in now gives one error, rather than one for each resource.
	request := policy.TokenRequestOptions{Scopes: []string{s.audience() + "/.default"}}
	_, err = credential.GetToken(ctx, request)
	if other := s.sdkCredential(credential); err != nil && other != nil {
		credential, remedy = other, "check the AZURE_* variables, or "+remedy
		_, err = credential.GetToken(ctx, request)
	}
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("sign-in to Azure failed: %s; %s", signInCause(err), remedy)
	}
	return New(credential, arm.ClientOptions{ClientOptions: s.options})
}

type signIn struct {
	env       Environment
	transport *http.Client
	options   azcore.ClientOptions
}

func (s signIn) audience() string { return s.options.Cloud.Services[cloud.ResourceManager].Audience }

const (
	checkPrincipal = "check ARM_TENANT_ID, ARM_CLIENT_ID and "
	jobNeeds       = "a GitHub job needs the permission id-token: write, and an Azure Pipelines step needs " +
		"SYSTEM_ACCESSTOKEN and ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID"
	otherWays = "set ARM_USE_OIDC=true in a pipeline, ARM_USE_MSI=true on an Azure machine, or ARM_TENANT_ID, ARM_CLIENT_ID and ARM_CLIENT_SECRET"
)

// findCredential takes the first way of signing in that is set up, in the provider's order, and
// never goes on to another. It also returns what to check if Azure refuses.
func (s signIn) findCredential() (credential azcore.TokenCredential, remedy string, err error) {
	given, err := readSettings(s.env)
	if err != nil {
		return nil, "", err
	}
	job, inJob := pipelineService(s.env, s.transport)
	switch {
	case given.certificate != nil || given.secret != "" || given.useOIDC && (given.token != "" || inJob):
		return s.principalCredential(given, job)
	case given.useMSI:
		return identityService(s.env, given.client, s.audience(), s.transport),
			"ARM_USE_MSI is true, so check that this machine has a managed identity, and that ARM_CLIENT_ID names it if it is user-assigned", nil
	}

	remedy = otherWays
	if given.useOIDC {
		remedy = "give ARM_USE_OIDC a token: " + jobNeeds
	} else if given.token != "" {
		remedy = "set ARM_USE_OIDC=true to sign in with ARM_CLIENT_ID and ARM_OIDC_TOKEN"
	}
	if !given.useCLI {
		return nil, "", errors.New("ARM_USE_CLI is false and there is no other credential; " + remedy)
	}
	// The subscription picks one of several signed-in accounts. az does not take it with a tenant.
	account := azidentity.AzureCLICredentialOptions{Subscription: s.env.first("ARM_SUBSCRIPTION_ID")}
	if account.Subscription == "" {
		account.TenantID = given.tenant
	}
	credential, err = azidentity.NewAzureCLICredential(&account)
	return credential, "run az login, or " + remedy, err
}

// sdkCredential is the one that the Azure SDK's own AZURE_* variables hold, or nil. It serves only
// where az does not, and so where the provider has no identity at all.
func (s signIn) sdkCredential(failed azcore.TokenCredential) azcore.TokenCredential {
	s.env = s.env.ofTheSDK()
	given, err := readSettings(s.env)
	if _, isCLI := failed.(*azidentity.AzureCLICredential); !isCLI || err != nil || given.certificate == nil && given.secret+given.token == "" {
		return nil
	}
	if credential, _, err := s.principalCredential(given, tokenService{}); err == nil {
		return credential
	}
	return nil
}

func (s signIn) principalCredential(given settings, job tokenService) (azcore.TokenCredential, string, error) {
	// Discovery asks public Azure about the login host, which a private cloud cannot rely on.
	private := s.env("ARM_METADATA_HOSTNAME") != ""
	assertion, remedy := job.assertion, checkPrincipal+"the identity's federated credential; "+jobNeeds
	switch {
	case given.tenant == "":
		return nil, "", errors.New("the ARM_* variables hold a credential, but ARM_TENANT_ID is not set")
	case given.client == "":
		return nil, "", errors.New("the ARM_* variables hold a credential, but ARM_CLIENT_ID is not set")
	case given.certificate != nil:
		chain, key, err := openCertificate(given.certificate, s.env("ARM_CLIENT_CERTIFICATE_PASSWORD"))
		if err != nil {
			return nil, "", err
		}
		if _, isRSA := key.(*rsa.PrivateKey); !isRSA {
			return nil, "", errors.New("the client certificate's key is not RSA, which is all that the Azure SDK takes; make a certificate with an RSA key")
		}
		credential, err := azidentity.NewClientCertificateCredential(given.tenant, given.client, chain, key,
			&azidentity.ClientCertificateCredentialOptions{ClientOptions: s.options, DisableInstanceDiscovery: private})
		return credential, checkPrincipal + "the client certificate", err
	case given.secret != "":
		credential, err := azidentity.NewClientSecretCredential(given.tenant, given.client, given.secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: s.options, DisableInstanceDiscovery: private})
		return credential, checkPrincipal + "ARM_CLIENT_SECRET", err
	case given.token != "":
		assertion, remedy = func(context.Context) (string, error) { return given.token, nil }, checkPrincipal+given.tokenFrom
	}
	credential, err := azidentity.NewClientAssertionCredential(given.tenant, given.client, assertion,
		&azidentity.ClientAssertionCredentialOptions{ClientOptions: s.options, DisableInstanceDiscovery: private})
	return credential, remedy, err
}

var entraMessage = regexp.MustCompile(`AADSTS\d+: [^"\\\r\n]*?(\. |["\\\r\n]|$)`)

// sdkWording is what the SDK puts around a cause: its name for the way of signing in, and a link to its own guide.
var sdkWording = regexp.MustCompile(`^\w+Credential: | To troubleshoot, visit \S+$`)

// signInCause picks Entra's own sentence out of the SDK's dump of the exchange.
func signInCause(err error) string {
	if sentence := entraMessage.FindString(err.Error()); sentence != "" {
		return strings.TrimRight(sentence, ". \"\\\r\n")
	}
	var refused *azidentity.AuthenticationFailedError
	if errors.As(err, &refused) && refused.RawResponse != nil {
		return "the login endpoint answered " + refused.RawResponse.Status
	}
	return strings.TrimSuffix(sdkWording.ReplaceAllString(firstLine(err.Error()), ""), ".")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
