"""The site: a static folder of stored answers, which runs this package for any others."""

from tablegen.publish.site.build import write_site

__all__ = ["write_site"]
