package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/seed"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

func (r *rehearsal) startAzure() error {
	var account armsim.Options
	var err error
	if r.State != nil {
		if account, err = r.accountOfState(); err != nil {
			return err
		}
	}
	if r.azure, err = armsim.Start(account); err != nil {
		return err
	}
	if r.Azure != nil {
		snapshot := *r.Azure
		if state, err := tfstate.Parse(r.State, "the state"); err == nil {
			snapshot = seed.Complete(snapshot, state)
		}
		if err := r.azure.Load(snapshot); err != nil {
			return errors.Join(err, r.azure.Close())
		}
	}
	return nil
}

// accountOfState checks the state, and returns who last ran the stack. Signed in as anyone else,
// the stack would replace whatever it derives from azurerm_client_config.
func (r *rehearsal) accountOfState() (armsim.Options, error) {
	var account armsim.Options
	state, err := tfstate.Parse(r.State, "the state")
	if err != nil {
		return account, err
	}
	if !state.Raw {
		return account, errors.New("the state is the output of terraform show -json, which no engine can load; " +
			"save it with: terraform state pull > state.json")
	}
	for _, resource := range state.Resources {
		switch {
		case resource.Type == "azurerm_client_config" && account.TenantID == "":
			account.TenantID, account.SubscriptionID = resource.Text("tenant_id"), resource.Text("subscription_id")
			account.ClientID, account.ObjectID = resource.Text("client_id"), resource.Text("object_id")
		case r.Azure == nil && !resource.Data && strings.HasSuffix(resource.Provider, "/azurerm"):
			return account, fmt.Errorf("the state has Azure resources, such as %s, that an empty simulator lacks; "+
				"read them with holdfast snapshot --state, and pass that file as --azure", resource.Address)
		}
	}
	return account, nil
}

// watchProxy ends the context once a provider has tried to leave the simulator. Otherwise it
// would retry the refused connection until its timeout, which is often half an hour.
func (r *rehearsal) watchProxy(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		ticker := time.NewTicker(200 * time.Millisecond)
		defer ticker.Stop()
		for len(r.azure.Blocked()) == 0 && ctx.Err() == nil {
			<-ticker.C
		}
		cancel(fmt.Errorf("stopped, because the stack tried to reach %s, which is not simulated", strings.Join(r.azure.Blocked(), ", ")))
	}()
	return ctx, func() { cancel(nil) }
}

func writes(azure *armsim.Server) []Write {
	list := []Write{}
	for _, request := range azure.Writes() {
		list = append(list, Write{Method: request.Method, ID: request.Path, Error: request.Code, Echoed: request.Echoed})
	}
	return list
}
