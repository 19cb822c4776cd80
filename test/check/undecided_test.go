package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/testkit/testenv"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/holdfasttest"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/plancheck"
)

func TestAnUnknownValueIsNamedOnceHoweverManyConditionsItHoldsUp(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	stack := holdfasttest.NewStack(t, holdfasttest.StartAzure(t), "", holdfasttest.Options{Files: map[string]string{
		"main.tf": `
variable "round" { default = 1 }
variable "second" { default = false }
resource "terraform_data" "subnet" { triggers_replace = var.round }
resource "terraform_data" "identity" { triggers_replace = var.round > 2 }
module "guarded" {
  source   = "./guarded"
  count    = var.second ? 2 : 1
  subnet   = terraform_data.subnet.id
  identity = terraform_data.identity.id
}`,
		"guarded/main.tf": `
variable "subnet" {
  validation {
    condition     = var.subnet != ""
    error_message = "Empty."
  }
}
variable "identity" {}
resource "terraform_data" "guard" {
  count = 3
  lifecycle {
    precondition {
      condition     = var.subnet != var.identity
      error_message = "The same."
    }
  }
}`,
	}})
	undecided := func(vars holdfasttest.Vars) []plancheck.Finding {
		return stack.Fork(t, vars).Plan().Report().ByRule(plancheck.RuleConditionUndecided)
	}
	assert.Empty(t, undecided(nil), "a first deployment")
	stack.Apply()

	one := undecided(holdfasttest.Vars{"round": 2, "second": true})
	require.Len(t, one, 1)
	assert.Contains(t, one[0].Cause, "The plan does not yet know terraform_data.subnet.id. It holds up conditions in 4 places.")
	assert.Len(t, undecided(holdfasttest.Vars{"round": 3}), 2)
}
