import type { KMeansFit, KMeansRequest, LinkageRequest } from "../../public/covey";

/** The library's array functions, behind `start()`. */
export interface ArrayOperations {
  "arrays.linkage": (request: LinkageRequest) => Float64Array;
  "arrays.kmeans": (request: Omit<KMeansRequest, "maxSteps"> & { max_steps?: number }) => KMeansFit;
}
