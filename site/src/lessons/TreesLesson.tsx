import { Exhibit } from "./Exhibit";

export function TreesLesson() {
  return (
    <>
      <h1>How a tree of clusters grows</h1>
      <p class="lede">
        Start with every point as its own cluster. Merge the two closest clusters, and repeat until one is
        left. The record of those merges is a tree, called a <dfn>dendrogram</dfn>.
      </p>
      <Exhibit name="trees">
        The two shaded clusters have just merged, and the lines show what the linkage measured between them
        (for Ward, their means). <b>Click the board</b> to add a point, or a point to remove it.
      </Exhibit>
      <p>
        Read a dendrogram by its heights: the higher two branches join, the farther apart they were. The order
        of the leaves means little, since any join can be flipped. To get clusters, cut across the tree.
        Undoing the last <var>k</var> − 1 merges leaves <var>k</var> of them, so one tree answers for every{" "}
        <var>k</var>.
      </p>

      <h2>How far apart are two clusters?</h2>
      <p>
        Between two points there is one distance. Between two clusters there are many, and the rule that makes
        one number of them is the <dfn>linkage</dfn>.
      </p>
      <dl>
        <dt>Single</dt>
        <dd>The distance between their closest points.</dd>
        <dt>Complete</dt>
        <dd>The distance between their farthest points.</dd>
        <dt>Average</dt>
        <dd>The mean over all pairs, so every point counts equally. Also called UPGMA.</dd>
        <dt>WPGMA</dt>
        <dd>
          The mean of the distances from a cluster’s two branches, so both count equally, whatever their size.
        </dd>
        <dt>Ward</dt>
        <dd>
          How much merging them would raise <var>E</var>, the score that k-means lowers. The height drawn is
          √(2 × that rise), which for two points is their distance.
        </dd>
      </dl>
      <p>
        With four points on a line you can do it by hand. Find the smallest distance in the table, merge that
        pair, and work out the new cluster’s distance to each of the others.
      </p>
      <Exhibit name="linkages">
        The marked cell is the smallest, so that pair merges next. Average and WPGMA part ways at the last
        step, where AB has two points and C has one.
      </Exhibit>

      <h2>Chaining</h2>
      <p>
        Single linkage needs only one close pair to join two clusters. A thin trail of points can therefore
        tie distinct groups together, link by link. This is <dfn>chaining</dfn>. Below, two clusters are left,
        and single linkage has made them one stray point and everything else. Switch the linkage and compare.
      </p>
      <Exhibit name="chaining">
        The same habit can be a strength. Choose “Two lines”: single linkage follows each line to its end,
        while the others cut across both.
      </Exhibit>

      <h2>Put the columns on one scale</h2>
      <p>
        <dfn>Euclidean distance</dfn> is the length of a straight line: take the difference in each column,
        square, add up, and take the root. It knows nothing of units, so a column of large numbers drowns the
        others. The usual cure is to replace each value by its <dfn>z-score</dfn>, the number of standard
        deviations (SD) by which it lies above its column’s mean:
      </p>
      <p class="formula">
        <var>z</var> = (<var>x</var> − mean) / SD
      </p>
      <Exhibit name="scaling">
        As measured, income decides everything, and half a lifetime counts for nothing. As z-scores, both
        columns have a say.
      </Exhibit>

      <h2>Level or pattern?</h2>
      <p>
        Sometimes the pattern across a row matters more than its level. Two genes that rise and fall together
        may do related work, even if one is far more active. <dfn>Pearson distance</dfn> is 1 − <var>r</var>,
        where <var>r</var> is the correlation between two rows. It is 0 for the same pattern, 1 for
        uncorrelated ones and 2 for opposites.
      </p>
      <Exhibit name="profiles">
        Three invented genes over four days. Pearson distance sees each row as if it had been z-scored, which
        removes its level and its size.
      </Exhibit>

      <h2>Clusters in noise</h2>
      <p>
        Every table gives a tree, and every tree can be cut. The points below are scattered uniformly at
        random, so they have no groups at all. Try a few values of <var>k</var> until the clusters look
        convincing. Then ask whether they are real.
      </p>
      <Exhibit name="noise">
        The workbench gives this verdict with every result. Once it shows, try other values of <var>k</var>,
        and then “Real groups”. Like any test, it can be fooled now and then.
      </Exhibit>
      <p>
        Tidy colours prove nothing. Even getting the same split twice proves little, because noise often
        splits the same way each time. Real groups have <dfn>gaps</dfn> between them: stretches with few
        points or none. The verdict looks for those, using points that had no part in drawing the border.
        Finding no gap does not make a split useless, but it makes it your choice and not a discovery.
      </p>
    </>
  );
}
