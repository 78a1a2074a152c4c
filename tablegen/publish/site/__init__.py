"""The look-up site: a static folder whose script only looks up and draws."""

from tablegen.publish.site.build import write_site

__all__ = ["write_site"]
