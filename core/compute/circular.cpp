#include "core/compute/circular.h"

#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {

PendingMoments::PendingMoments(Session& session, const Request& request)
    : values_(request.x), parts_{session.ask(request)} {
  const std::optional<Directions> compass = Directions::of(values_);
  if (!compass) return;
  const Expr precise = retyped(values_, Precision::f64, Node::PrecisionRank::value);
  for (const Expr& part : {compass->sine(precise), compass->cosine(precise)})
    parts_.push_back(session.ask(Request::moments(request.cells, part, request.weight)));
}

Task<Moments> PendingMoments::get() const {
  std::vector<Moments> found;
  for (const Session::Pending& part : parts_) found.push_back((co_await part).moments);
  Moments moments = found[0];
  if (!is_circular()) co_return moments;
  const Directions compass = *Directions::of(values_);
  const Expr sine = constant(found[1].mean());
  const Expr cosine = constant(found[2].mean());
  const double deviation = compass.deviation(sine, cosine)->number;
  moments.origin = compass.mean(sine, cosine)->number;
  moments.first = 0;
  moments.second = moments.weight * deviation * deviation;
  co_return moments;
}

}  // namespace sounder
