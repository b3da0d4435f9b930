"""What people are told when the bucket fails. Apart from the storage, so that boto3 is loaded only if it is used."""

import logging

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from portal.web.views import problem

logger = logging.getLogger(__name__)


class BucketFailed(OSError):
    pass


class BucketFailureMiddleware(MiddlewareMixin):
    """Only what needs a file stops while the bucket is down, and it says why."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, BucketFailed):
            return None
        logger.error("Cannot use uploads: %s.", exception)
        advice = "Their storage does not answer, so nothing was saved. Try again soon, and tell an admin if it lasts."
        return problem(request, 503, "Photos and files are out of reach", advice)
