from tests.source.reading import check_uses, declared, imported, shown

TEXT = """
    terraform { required_version = "1" }
    variable "region" {
      description = "Where \\"it\\" runs."
      default     = "north"
    }
    locals {
      tags = { owner = "me" }
    }
    # Holds the logs.
    resource "cloud_bucket" "log-store" {
      lifecycle {}
    }
    data "cloud_zone" "main" {}
    module "net" { source = "./net" }
    output "url" { value = 1 }
"""


def test_a_scope_is_what_an_expression_writes():
    assert declared("tf", TEXT) == [
        "variable var.region",
        "constant local.tags",
        "resource cloud_bucket.log-store",
        "resource data.cloud_zone.main",
        "module module.net",
        "output output.url",
    ]
    assert imported("tf", TEXT) == [("./net", "", "")]


def test_a_description_or_a_comment_is_the_doc():
    assert shown("tf", TEXT, "region") == ('variable "region" {\n  default     = "north"\n}', 'Where "it" runs.')
    assert shown("tf", TEXT, "log-store")[1] == "Holds the logs."


def test_uses():
    check_uses(
        "tf",
        """
        locals {
          a = "«in|STRING»-${var.«region|NAME var»}" # «why|COMMENT»
          b = [for «each|LOCAL» in data.cloud_zone.«main|NAME data.cloud_zone».ids : { «id|MEMBER» = «each|LOCAL» }]
          c = cloud_bucket.log-store.«url|NAME cloud_bucket.log-store»
        }
        """,
    )
